-- Plays the scene `platformer`: right along the ground, up on the lift, and left over the ferry to the flag.
--
-- It goes by where it stands and not by where it has been, so a fall or a checkpoint needs no care.

local TOP_SPEED, HALF_HEIGHT = 8, 0.9 -- m/s and m
local SECOND = bot.turnRate -- turns
local FULL_JUMP = SECOND * 3 // 5

-- The first row that its feet are in says where to `walk`, and from there where to `land`.
local LEGS = {
  { left = 0, right = 10, above = -6.5, walk = 3 }, -- to the flag
  { left = 11, right = 16, above = -8.5, walk = 12.8, land = 7.5 },
  { left = 17, right = 22.4, above = -10.5, walk = 18.8, land = 13.5 },
  { left = 40.6, right = 45, above = -10.5, walk = 41.8, land = "ferry" },
  { left = 46, right = 51, above = -11.5, walk = 47.8, land = 42.5 },
  { left = 52, right = 57, above = -12.5, walk = 53.8, land = 48.5 },
  { left = 59, right = 62.5, above = -13.5, walk = 60.8, land = 54.8 },
  { left = 62.5, right = 66.4, above = -13.5, walk = 65.1, land = 60.9 }, -- over the spikes
  { left = 30.5, right = 36, above = -19.5, walk = 34.2, land = 40 },
  { left = 37, right = 42.5, above = -19.5, walk = 41.2, land = 44 },
  { left = 42.6, right = 45.5, above = -21.5, walk = 44.2, land = 49.5 },
  { left = 47.5, right = 51.5, above = -22.2, walk = 50.3, land = 58 },
  { left = 0, right = 30.5, walk = 28.6, land = 33 },
  { left = 30.5, right = 43, walk = 33.5 }, -- The spikes are the quickest way out of the pit.
  { left = 43, right = 62.5, walk = 59.6, land = 65 },
  { left = 62.5, right = math.huge, walk = 68.5 }, -- to wait for the lift
}

local lift, ferry -- ids
local pace -- m/s on the ground
local goal -- an x, or "ferry"
local jumping, stuck, mark = 0, 0, 0 -- turns left of a jump, and turns spent near `mark`

function on.start()
  assert(world.body("flag") and world.body("lift") and world.body("ferry"), "this script is for the scene platformer")
  lift, ferry, pace = world.body("lift").id, world.body("ferry").id, 6 + 2 * math.random()
end

local function ferry_is_boarding()
  local boat = world.body(ferry)
  return boat.position.x > 37.5 and boat.velocity.x > -0.5
end

-- Returns where to go, and whether to jump.
local function plan(x, feet, ground)
  if ground == lift then
    local at_top = feet > -14.5
    return at_top and 65.1 or 68.5, at_top
  elseif ground == ferry then
    local across = world.body(ferry).position.x < 25.5
    return across and 20.5 or "ferry", across
  end
  for _, leg in ipairs(LEGS) do
    if x >= leg.left and x < leg.right and feet > (leg.above or -math.huge) then
      local ready = leg.land and math.abs(leg.walk - x) < 0.4 and (leg.land ~= "ferry" or ferry_is_boarding())
      return ready and leg.land or leg.walk, ready
    end
  end
  return x, false
end

function on.turn()
  local own = world.body(world.seat())
  if not own then
    return nil
  end
  local x, grounded = own.position.x, own.character.grounded
  if jumping > 0 then
    jumping = jumping - 1
  elseif grounded then
    local jump
    goal, jump = plan(x, own.position.y - HALF_HEIGHT, own.character.ground)
    stuck = goal ~= "ferry" and math.abs(goal - x) > 1 and math.abs(x - mark) < 0.3 and stuck + 1 or 0
    mark = stuck == 0 and x or mark
    if stuck > SECOND // 2 then -- behind a crate, or under the see-saw
      goal, jump, stuck = x + math.random(-5, 5), true, 0
    end
    jumping = jump and FULL_JUMP or 0
  end

  -- It slows as it nears the goal, and allows for the time that the input takes.
  local to = goal == "ferry" and world.body(ferry).position.x or goal or x
  local most = grounded and jumping == 0 and pace or TOP_SPEED
  local drift = own.character.ground == ferry and 0 or own.velocity.x * 0.05
  return { walk = { speed = math.max(-most, math.min(5 * (to - x - drift), most)), jump = jumping > 0 } }
end
