-- The behaviours that `--behaviour` names. They suit any scene, and know nothing of its rules.

local SPEED, CRUISING_SPEED = 6, 12 -- m/s, the second of a driver
local SECOND = bot.turnRate -- turns
local TURNS_TO_A_SHOT = SECOND // 4
local FULL_JUMP = SECOND * 3 // 4 -- The default jump rises for 0.64 s.
local TURNS_BEFORE_JUMPING = SECOND // 5 -- for a character that gets no further

local cos, sin, pi, random = math.cos, math.sin, math.pi, math.random

local heading
local stuck = 0 -- turns for which its car or its character has hardly moved
local backing, jumping = 0, 0 -- turns left for which to reverse, and to hold the button
local reloading = bot.number % TURNS_TO_A_SHOT
local last_way, furthest -- where its character last got further, and which way

local function about_every(seconds)
  return random() * seconds * SECOND < 1
end

local function pick_heading()
  heading = (2 * random() - 1) * pi
end

local function change_heading_about_every(seconds)
  if about_every(seconds) then
    pick_heading()
  end
end

local function bearing(from, to)
  return math.atan(to.position.y - from.position.y, to.position.x - from.position.x)
end

-- A car cannot turn on the spot, so one that has run into something has to back away from it.
local function is_backing_off(car)
  if backing > 0 then
    backing = backing - 1
    return true
  end
  stuck = car.velocity.x ^ 2 + car.velocity.y ^ 2 < (SPEED / 10) ^ 2 and stuck + 1 or 0
  if stuck == 2 * SECOND then
    stuck, backing = 0, 3 * SECOND
  end
  return false
end

-- These are used again on every turn, which spares the collector.
local velocity = {}
local FORWARDS = { velocity = velocity, maxAcceleration = 30 }
local BACKWARDS = { velocity = { x = -SPEED }, ["local"] = true }
local facing = { maxSpeed = 10, maxAcceleration = 60 }
local running = {}

local function run(own, aim)
  velocity.x, velocity.y, facing.angle = SPEED * cos(heading), SPEED * sin(heading), aim or heading
  running.targetVelocity = own.vehicle and is_backing_off(own) and BACKWARDS or FORWARDS
  running.targetAngle = not own.fixedRotation and facing or nil
  return running
end

-- As a character has it: x is along the ground, and y against gravity.
local function upright_position(body)
  local gravity, at = world.gravity(), body.position
  local strength = math.sqrt(gravity.x ^ 2 + gravity.y ^ 2)
  if strength == 0 then
    return at.x, at.y
  end
  return (at.y * gravity.x - at.x * gravity.y) / strength, -(at.x * gravity.x + at.y * gravity.y) / strength
end

-- Walks left or right, as the heading has it. Jumps at what is in the way, and turns round if that is no use.
local function walk_ahead(own, jump, drop)
  local way, x = cos(heading) < 0 and -1 or 1, upright_position(own)
  stuck = stuck + 1
  -- By position and not by speed, since a character that slides back down a steep slope is never still.
  if way ~= last_way or (x - furthest) * way > 0.05 then
    last_way, furthest, stuck = way, x, 0
  end
  if stuck >= TURNS_BEFORE_JUMPING + SECOND then
    heading = heading + pi
  end
  if jumping > 0 then
    jumping = jumping - 1
  elseif own.character.grounded and (jump or stuck >= TURNS_BEFORE_JUMPING) then
    jumping = FULL_JUMP
  end
  return { walk = { speed = way * SPEED, jump = jumping > 0, drop = drop } }
end

local behaviours = {}

function behaviours.walk(own)
  if not own.character then
    return { walk = {} } -- for the server to say what is wrong
  end
  change_heading_about_every(4)
  return walk_ahead(own, about_every(2), about_every(4))
end

local function roam(own, aim)
  if own.character then
    return behaviours.walk(own)
  end
  change_heading_about_every(1)
  return run(own, aim)
end

-- The arena workload: full speed ahead, on a new heading about once a second. A plain body has nothing to look out
-- for, so it draws at once the number of turns that `roam` would keep its heading.
function behaviours.wander(own)
  if own.character or own.vehicle then
    return roam(own)
  end
  pick_heading()
  return run(own), 1 + math.floor(math.log(1 - random(), 1 - 1 / SECOND))
end

local MOVING_PLAYER, MOVING_BODY, ENEMY = { seat = true, asleep = false }, { asleep = false }, { enemy = true }

function behaviours.chase(own)
  local target = own.id and world.body(world.nearest(MOVING_PLAYER) or world.nearest(MOVING_BODY))
  if not target then
    return roam(own)
  elseif not own.character then
    heading = bearing(own, target)
    return run(own)
  end
  local x, y = upright_position(own)
  local to_x, to_y = upright_position(target)
  if math.abs(to_x - x) > 1 then
    heading = to_x < x and pi or 0
  end
  return walk_ahead(own, to_y > y + 1, to_y < y - 1)
end

-- The shooter workload: it wanders, faces an enemy if it sees one, and taps button 0 four times a second.
function behaviours.shoot(own)
  local enemy = world.body(world.nearest(ENEMY))
  local input = roam(own, enemy and bearing(own, enemy))
  input.buttons = reloading == 0 and 1 or 0
  reloading = (reloading - 1) % TURNS_TO_A_SHOT
  return input
end

-- With pedals, gears and steering, on a new heading every few seconds.
function behaviours.drive(car)
  local input = { drive = {} }
  if not car.vehicle then
    return input -- for the server to say what is wrong
  end
  change_heading_about_every(3)
  local way = is_backing_off(car) and -1 or 1 -- which is also the gear to start off in
  local speed = way * (car.velocity.x * cos(car.angle) + car.velocity.y * sin(car.angle))
  if speed < -1 then
    input.drive.brake = 1
  else
    input.drive.throttle = math.max(0, 1 - (speed / CRUISING_SPEED) ^ 2)
    input.shiftGear = car.vehicle.targetGear * way <= 0 and { gear = way } or nil
  end
  if car.vehicle.view == "topDown" then
    input.drive.steer = way * math.max(-1, math.min((heading - car.angle + pi) % (2 * pi) - pi, 1))
  end
  return input
end

local behave = behaviours[bot.behaviour] or behaviours.wander
local NO_BODY = {} -- once its seat has been destroyed

on.start = pick_heading

function on.turn()
  return behave(world.body(world.seat()) or NO_BODY)
end
