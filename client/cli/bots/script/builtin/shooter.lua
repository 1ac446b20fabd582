-- Plays the scene `shooter`: hunts, circles an enemy while it fires, and runs for cover when it is hurt.

local SPEED, BULLET_SPEED = 7, 30 -- m/s
local RANGE, FIELD = 7, 17 -- m: how near it likes an enemy, and how far from the middle it roams
local REPEATS = 2 -- It sends each input twice, as ten decisions a second are more than a person makes.
local SECOND = bot.turnRate // REPEATS -- decisions
local BULLET, BEAM = 1, 2 -- bits of the buttons
local ENEMY, WALLS = { enemy = true }, { type = "static" }

local abs, atan, cos, sin, pi, random = math.abs, math.atan, math.cos, math.sin, math.pi, math.random

local shelters = {} -- a place on each side of each opaque wall
local goal, patience = nil, 0 -- where it is going, and for how many more decisions
local hiding, reloading = 0, 0 -- decisions left
local health = 0
local side = 1 -- the way that it circles, and goes round walls

local function bearing(from, to)
  return atan(to.y - from.y, to.x - from.x)
end

local function distance(from, to)
  return math.sqrt((to.x - from.x) ^ 2 + (to.y - from.y) ^ 2)
end

local function go_to(place, seconds)
  goal, patience = place, seconds * SECOND
end

function on.start()
  shelters = {}
  for _, id in ipairs(world.bodies(WALLS)) do
    local shape, at = world.shapes(id)[1], world.body(id).position
    if shape and shape.opaque and shape.vertices then
      local upright = abs(shape.vertices[1].x) < abs(shape.vertices[1].y)
      for offset = -1.2, 1.2, 2.4 do
        shelters[#shelters + 1] = { x = at.x + (upright and offset or 0), y = at.y + (upright and 0 or offset) }
      end
    end
  end
end

-- The nearest that the threat cannot see.
local function find_shelter(at, threat)
  local best, least = nil, 12
  for _, place in ipairs(shelters) do
    local way = distance(at, place)
    if way < least and world.ray(threat, place, WALLS) then
      best, least = place, way
    end
  end
  return best
end

-- Turns aside, always the same way, until no wall is just ahead.
local function avoid_walls(at, heading, reach)
  for _ = 1, 5 do
    if not world.ray(at, { x = at.x + reach * cos(heading), y = at.y + reach * sin(heading) }, WALLS) then
      break
    end
    heading = heading + side * pi / 4
  end
  return heading
end

-- Returns the angle to face, and the button to press. It leads a bullet, and saves the beam for a sure hit.
local function aim_at(own, enemy, range)
  local flight = range / BULLET_SPEED + 0.1
  local ahead = { x = enemy.position.x + enemy.velocity.x * flight, y = enemy.position.y + enemy.velocity.y * flight }
  local aim = bearing(own.position, ahead)
  local function misses_by(angle)
    return abs((angle - own.angle + pi) % (2 * pi) - pi) * range
  end
  if reloading > 0 or misses_by(aim) > 2 or world.ray(own.position, enemy.position, WALLS) then
    return aim, 0
  end
  local sure = range > RANGE and misses_by(bearing(own.position, enemy.position)) < 0.3
  reloading = sure and SECOND + 1 or SECOND // 4
  return aim, sure and BEAM or BULLET
end

-- Returns a heading and a speed.
local function travel(at, enemy, range)
  if enemy and hiding == 0 then
    go_to(enemy.position, 3) -- in case it slips out of sight
    local inwards = math.max(-1, math.min((range - RANGE) / 3, 1))
    return avoid_walls(at, bearing(at, enemy.position) + side * (1 - inwards) * pi / 2.5, 1.5), SPEED
  end
  if hiding == 0 and (patience == 0 or distance(at, goal) < 1.5) then
    go_to({ x = (2 * random() - 1) * FIELD, y = (2 * random() - 1) * FIELD }, 6)
  end
  local way = distance(at, goal)
  return avoid_walls(at, bearing(at, goal), math.min(way, 1.5)), math.min(SPEED, 4 * way)
end

function on.turn()
  local own = world.body(world.seat())
  if not own then
    return nil
  end
  patience, hiding, reloading = math.max(patience - 1, 0), math.max(hiding - 1, 0), math.max(reloading - 1, 0)
  if random(3 * SECOND) == 1 then
    side = -side
  end
  local had = health
  health = own.properties and own.properties.health or 100
  if health == 0 then
    hiding = 0
    return { targetVelocity = { velocity = {} }, buttons = 0 }, REPEATS
  end

  local id, range = world.nearest(ENEMY)
  local enemy = world.body(id)
  local shelter = enemy and health < had and health <= 50 and find_shelter(own.position, enemy.position)
  if shelter then
    go_to(shelter, 3)
    hiding = patience
  end
  local heading, speed = travel(own.position, enemy, range)
  local aim, buttons = heading, 0
  if enemy then
    aim, buttons = aim_at(own, enemy, range)
  end
  return {
    targetVelocity = { velocity = { x = speed * cos(heading), y = speed * sin(heading) }, maxAcceleration = 30 },
    targetAngle = { angle = aim, maxSpeed = 10, maxAcceleration = 60 },
    buttons = buttons,
  }, REPEATS
end
