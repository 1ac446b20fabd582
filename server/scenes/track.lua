-- Times players' laps, anticlockwise from the line. That is the island's sensor.

local CLOCK = 6 -- ticks between looks at the cars

-- Where a car must have been, in this order, for its lap to count.
local SECTORS = {
  function(at) return at.x > 140 end,
  function(at) return at.y > 20 and at.x < 0 end,
  function(at) return at.x < -140 end,
}

-- In tenths, for the clock, or in hundredths.
local function seconds_since(tick, parts)
  return math.floor((world.tick() - tick) * parts / world.tickRate) / parts
end

local function finish_lap(body, driver)
  local time = seconds_since(driver.started, 100)
  driver.laps, driver.best = driver.laps + 1, math.min(driver.best or time, time)
  world.setProperties { body = body, values = { laps = driver.laps, best = driver.best } }
  if time < (state.record or math.huge) then
    state.record = time
    world.setProperties { values = { record = time, holder = world.body(body).name } }
  end
end

function on.sensorEntered(event)
  local driver = state.drivers[event.body]
  if driver and event.sensor == state.line then
    if driver.sectors == #SECTORS then
      finish_lap(event.body, driver)
    end
    driver.started, driver.sectors = world.tick(), 0
  end
end

function timers.clock()
  for body, driver in pairs(state.drivers) do
    local car = driver.started and world.body(body)
    if car then
      local is_in_next = SECTORS[driver.sectors + 1]
      if is_in_next and is_in_next(car.position) then
        driver.sectors = driver.sectors + 1
      end
      world.setProperties { body = body, values = { time = seconds_since(driver.started, 10) } }
    end
  end
end

function on.playerJoined(event)
  local seat = event.seat
  if seat and seat > 0 then
    state.drivers[seat] = { laps = 0, sectors = 0 }
    world.setProperties { body = seat, values = { laps = 0 } }
  end
end

-- The next player starts afresh.
function on.playerLeft(event)
  local seat = event.player.seat
  if state.drivers[seat] then
    state.drivers[seat] = nil
    world.setProperties { body = seat, remove = { "laps", "time", "best" } }
  end
end

function on.start()
  state.drivers, state.line = {}, world.body("island").id
  world.every(CLOCK, "clock")
end
