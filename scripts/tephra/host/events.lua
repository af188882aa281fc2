-- A world's events, and the Lua objects that they name.
--
-- An object is held for as long as the engine may still raise an event for it. Before one is let go, the engine's
-- unread events move to a Lua queue, where each holds its own object.
local ffi = require("ffi")
local Destructible = require("tephra.host.destructible")
local Effect = require("tephra.host.effect")
local native = require("tephra.host.native")
local pairs = require("tephra.common.pairs")

local C = native.C

---@class tephra.host.Event
---@field type string "finished", "damaged", "broken", "detached", "gone", or a name that the effect gave.
---@field object tephra.host.Effect|tephra.host.Destructible The very object that `play` or `place` returned.
---@field position tephra.host.Vector
---@field user any What was given to `play` or `place`.
---@field normal tephra.host.Vector? With `position` and `amount`, the hit that caused a destructible's event.
---@field amount number?
---@field velocity tephra.host.Vector? For an event that an effect named. At a collision it has a `normal` too.
---@field age number? Likewise: seconds from it to the end of its step.
---@field fragment integer? The `index` of the one that detached.

---@class tephra.host.Events
---@field dropped integer Module and "damaged" events that did not fit in the queue.
---@field private world tephra.host.World
---@field private queue tephra.host.Event[]
---@field private objects table<string, any>
---@field private held integer
---@field private sweep_at integer
local Events = {}
Events.__index = Events

local MAX_QUEUED = 65536 -- As in the engine.
local FIRST_SWEEP = 64

---@param class table
---@param handle any
---@return string
local function key_of(class, handle)
  return handle.index .. (class == Effect and "e" or "d") .. handle.generation
end

---@param world tephra.host.World
---@return tephra.host.Events
function Events.new(world)
  return setmetatable({
    world = world, queue = {}, dropped = 0, objects = {}, held = 0, sweep_at = FIRST_SWEEP,
  }, Events)
end

---@private
---@param class table
---@param handle any
---@return any
function Events:find(class, handle)
  local key = key_of(class, handle)
  if not self.objects[key] then self.objects[key], self.held = class._new(self.world, handle), self.held + 1 end
  return self.objects[key]
end

---The one object of an effect, made when the game first meets it.
---@param handle any A tephra_effect.
---@return tephra.host.Effect
function Events:object(handle) return self:find(Effect, handle) end

---@param handle any A tephra_destructible.
---@return tephra.host.Destructible
function Events:destructible(handle) return self:find(Destructible, handle) end

---@private
---@param object any
function Events:release_if_gone(object)
  local class = getmetatable(object)
  local key = key_of(class, object._handle)
  local read = class == Effect and C.tephra_effect_definition or C.tephra_destructible_read
  if self.objects[key] and read(self.world._pointer, object._handle) == nil then
    self.objects[key], self.held = nil, self.held - 1
  end
end

---@private
---@param event any A tephra_event, which any call on the world may overwrite.
---@return tephra.host.Event
function Events:copy(event)
  local copy = { type = ffi.string(event.name), position = native.vector(event.position) }
  if event.object.generation == 0 then
    if event.type == C.TEPHRA_EVENT_MODULE then
      copy.velocity, copy.normal, copy.age = native.vector(event.velocity), native.vector(event.normal), event.age
    end
    copy.object = self:object(native.new("tephra_effect", event.effect))
  else
    copy.normal, copy.amount = native.vector(event.normal), event.amount
    copy.fragment = event.type == C.TEPHRA_EVENT_DETACHED and event.fragment + 1 or nil
    copy.object = self:destructible(native.new("tephra_destructible", event.object))
  end
  copy.user = copy.object.user
  return copy
end

---@private
function Events:collect()
  local ended
  while true do
    local event = C.tephra_world_poll_event(self.world._pointer)
    if event == nil then break end
    local kind = event.type
    if #self.queue >= MAX_QUEUED and (kind == C.TEPHRA_EVENT_MODULE or kind == C.TEPHRA_EVENT_DAMAGED) then
      self.dropped = self.dropped + 1
    else
      self.queue[#self.queue + 1] = self:copy(event)
    end
    if kind == C.TEPHRA_EVENT_FINISHED or kind == C.TEPHRA_EVENT_GONE then
      ended = ended or {}
      ended[#ended + 1] = self.queue[#self.queue].object
    end
  end
  -- Only now: a kept effect may have finished, restarted and raised more before it was killed.
  for index = 1, ended and #ended or 0 do self:release_if_gone(ended[index]) end
end

---Lets go of an effect that was killed, or an object that was removed.
---@param object tephra.host.Effect|tephra.host.Destructible
function Events:forget(object)
  self:collect()
  self:release_if_gone(object)
end

---Lets go of what ended with no event, as when a pack kills an effect. The cost for each call stays constant.
function Events:tidy()
  if self.held < self.sweep_at then return end
  self:collect()
  for _, object in pairs(self.objects) do self:release_if_gone(object) end
  self.sweep_at = math.max(FIRST_SWEEP, 2 * self.held)
end

---@return tephra.host.Event[]
function Events:drain()
  self:collect()
  self:tidy()
  local events = self.queue
  self.queue = {}
  return events
end

---@param origin tephra.host.Vector
function Events:shift(origin)
  for _, event in ipairs(self.queue) do
    local at = event.position
    at.x, at.y, at.z = at.x - origin.x, at.y - origin.y, at.z - origin.z
  end
end

return Events
