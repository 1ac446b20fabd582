local rival = { red = "blue", blue = "red" }
local home = { red = { x = -4 }, blue = { x = 4 } }

function on.start()
  state.score = { red = 0, blue = 0 }
  world.setProperties { values = state.score }
end

function on.buttonPressed(event)
  world.spawnPrefab { prefab = "shot", relativeTo = event.body, position = { x = 1 }, velocity = { x = 20 } }
end

function on.outOfBounds(event)
  local name = world.body(event.body).name
  local winner = rival[name]
  if not winner then -- It is a shot.
    world.destroyBody { body = event.body }
    return
  end
  state.score[winner] = state.score[winner] + 1
  world.setProperties { values = state.score }
  world.teleport { body = name, position = home[name], velocity = {} }
end
