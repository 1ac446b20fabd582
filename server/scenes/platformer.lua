-- A race from the gate to the flag. Each sensor's property `kind` in the map says what it does.

local COIN_RETURNS = 10 * 60 -- ticks
local CLOCK = 6 -- ticks between updates of the race timers

local function show(body, values)
  world.setProperties { body = body, values = values }
end

-- In tenths, for the clock, or in hundredths.
local function seconds_since(tick, parts)
  return math.floor((world.tick() - tick) * parts / world.tickRate) / parts
end

local function send_back(body)
  world.teleport { body = body, position = state.runners[body].checkpoint, velocity = {} }
end

local function reset(body)
  local runner = state.runners[body]
  runner.checkpoint, runner.started = runner.home, nil
  send_back(body)
end

local touch = {}

function touch.gate(body, runner)
  if not runner.started then
    runner.started, runner.coins = world.tick(), 0
    show(body, { coins = 0, time = 0 })
  end
end

function touch.coin(body, runner, coin)
  runner.coins = runner.coins + 1
  show(body, { coins = runner.coins })
  world.destroyBody { body = coin.id }
  world.after(COIN_RETURNS, "coin", coin.position)
end

function timers.coin(position)
  world.spawn {
    type = "static", position = position, properties = { kind = "coin" },
    shapes = { { circle = { radius = 0.3 }, sensor = true } },
  }
end

touch.spikes = send_back

function touch.checkpoint(_, runner, post)
  runner.checkpoint = post.position
end

function touch.flag(body, runner)
  if runner.started then
    local time = seconds_since(runner.started, 100)
    runner.best = math.min(runner.best or time, time)
    show(body, { time = time, best = runner.best })
    if time < (state.record or math.huge) then
      state.record = time
      world.setProperties { values = { record = time, holder = world.body(body).name } }
    end
  end
  reset(body)
end

-- Of two runners that reach a coin in one tick, the second finds it gone.
function on.sensorEntered(event)
  local runner = state.runners[event.body]
  local sensor = runner and world.body(event.sensor)
  local act = sensor and sensor.properties and touch[sensor.properties.kind]
  if act then
    act(event.body, runner, sensor)
  end
end

function on.crushed(event)
  if state.runners[event.body] then
    send_back(event.body)
  end
end

function timers.clock()
  for body, runner in pairs(state.runners) do
    if runner.started then
      show(body, { time = seconds_since(runner.started, 10) })
    end
  end
end

-- The next player starts afresh.
function on.playerLeft(event)
  local seat = event.player.seat
  if state.runners[seat] then
    reset(seat)
    state.runners[seat].coins, state.runners[seat].best = 0, nil
    world.setProperties { body = seat, values = { coins = 0 }, remove = { "time", "best" } }
  end
end

function on.start()
  state.runners = {}
  for _, id in ipairs(world.bodies()) do
    local body = world.body(id)
    if body.character then
      state.runners[id] = { home = body.position, checkpoint = body.position, coins = 0 }
      show(id, { coins = 0 })
    end
  end
  world.every(CLOCK, "clock")
end
