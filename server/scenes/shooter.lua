-- Red against blue. Button 0 fires a bullet, and button 1 a beam that hits at once.

local HEALTH, RANGE = 100, 60
local RESPAWN = 2 * 60 -- ticks
local SOLID, GHOST, WALL = 1, 4, 8 -- bits of the shapes' categories
local TEAMS = { "red", "blue" }

local function score(killer)
  local team = TEAMS[world.team(killer)]
  state.score[team] = state.score[team] + 1
  world.setProperties { values = state.score }
  state.fighters[killer].kills = state.fighters[killer].kills + 1
  world.setProperties { body = killer, values = { kills = state.fighters[killer].kills } }
end

-- Enemies are not told how hurt a fighter is.
local function set_health(body, health)
  state.fighters[body].health = health
  world.setProperties { body = body, values = { health = health }, audience = "team" }
end

-- The dead are ghosts, which only their own team sees and only walls stop.
local function hurt(body, damage, attacker)
  local fighter = state.fighters[body]
  if not fighter or fighter.health == 0 or world.team(body) == world.team(attacker) then
    return
  end
  set_health(body, math.max(fighter.health - damage, 0))
  if fighter.health == 0 then
    if world.body(attacker) then -- A backend may have removed it while its bullet flew.
      score(attacker)
    end
    world.updateBody { body = body, visibility = "team", filter = { category = GHOST, mask = WALL } }
    world.setProperties { body = body, values = { button0Prefab = "" }, audience = "team" } -- for the viewer
    world.after(RESPAWN, "respawn", body)
  end
end

function timers.respawn(body)
  world.teleport { body = body, position = state.fighters[body].home, velocity = {} }
  world.updateBody { body = body, visibility = "lineOfSight", filter = {} }
  world.setProperties { body = body, remove = { "button0Prefab" } }
  set_health(body, HEALTH)
end

local function fire_bullet(shooter)
  local bullet = world.spawnPrefab { prefab = "bullet", relativeTo = shooter, team = world.team(shooter) }
  if bullet then
    world.setProperties { body = bullet, values = { shooter = shooter }, audience = "backend" }
  end
end

-- It starts where the shooter is, and meets the others where the shooter saw them.
local function fire_beam(shooter, seen_tick)
  local gun = world.body(shooter)
  local from = gun.position
  local to = { x = from.x + RANGE * math.cos(gun.angle), y = from.y + RANGE * math.sin(gun.angle) }
  local found = world.query { ray = { from = from, to = to }, tick = seen_tick, mask = SOLID, ignore = { shooter } }
  local hit = found and found.hits[1]
  if hit then
    local just_short = { x = hit.point.x + 0.1 * hit.normal.x, y = hit.point.y + 0.1 * hit.normal.y }
    world.spawnPrefab { prefab = "spark", position = just_short, team = world.team(shooter) }
    hurt(hit.body, 50, shooter)
  end
end

local WEAPONS = { [0] = { fire = fire_bullet, reload = 8 }, [1] = { fire = fire_beam, reload = 60 } }

function on.buttonPressed(event)
  local fighter, weapon = state.fighters[event.body], WEAPONS[event.button]
  if fighter and weapon and fighter.health > 0 and world.tick() >= fighter.ready_at then
    fighter.ready_at = world.tick() + weapon.reload
    weapon.fire(event.body, event.seenTick)
  end
end

-- A bullet is newer than any fighter, so it is the second body.
function on.contact(event)
  local bullet = state.fighters[event.bodyA] and world.team(event.bodyB) > 0 and world.body(event.bodyB)
  if bullet and bullet.properties and bullet.properties.shooter then
    hurt(event.bodyA, 25, bullet.properties.shooter)
  end
end

function on.start()
  state.score, state.fighters = { red = 0, blue = 0 }, {}
  for _, id in ipairs(world.bodies()) do
    if world.team(id) > 0 then
      state.fighters[id] = { home = world.body(id).position, ready_at = 0, kills = 0 }
      set_health(id, HEALTH)
    end
  end
end
