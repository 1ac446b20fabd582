---@meta
-- What bots' scripts have beyond the types in detent.lua, for the Lua language server.

---@class detent.Bot
---@field number integer Counts from 1.
---@field behaviour string
---@field turnRate integer
bot = {}

---@class detent.Handlers
---@field turn? fun(tick: integer): detent.InputInit?, integer?
---@field worldReset? fun(event: {tick: integer})

---@class detent.BodyState
---@field type "dynamic"|"static"|"kinematic"
---@field seat boolean
---@field fixedRotation boolean
---@field team integer
---@field prefab string

---@class detent.VehicleState
---@field view "topDown"|"side"

---@class detent.Outline
---@field sensor boolean
---@field opaque boolean
---@field oneWay boolean
---@field center? detent.Vec2
---@field radius? number
---@field vertices? detent.Vec2[]
---@field closed? boolean

---@class detent.BodyFilter
---@field seat? boolean
---@field enemy? boolean
---@field owned? boolean
---@field asleep? boolean
---@field type? "dynamic"|"static"|"kinematic"
---@field prefab? string

---@class detent.World
---@field seat fun(): integer?
---@field player fun(): integer
---@field gravity fun(): detent.Vec2
---@field shapes fun(body?: detent.Ref): detent.Outline[]?
---@field bodies fun(filter?: detent.BodyFilter): integer[]
---@field nearest fun(filter?: detent.BodyFilter): integer?, number?
---@field ray fun(from: detent.Vec2Init, to: detent.Vec2Init, filter?: detent.BodyFilter): integer?, number?
---@field setInterest fun(request?: table): true?, string?
---@field subscribe fun(request?: {topics?: string[], minImpulse?: number}): true?, string?
