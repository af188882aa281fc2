-- A world's events, and the Lua objects that they name.
--
-- An object is held for as long as the engine may still raise an event for it. Before one is let go, the engine's
-- unread events move to a Lua queue, where each holds its own object.
local ffi = require("ffi")
local Effect = require("tephra.host.effect")
local native = require("tephra.host.native")

local C = native.C

---@class tephra.host.Event
---@field type string "finished", or the name that a module emitted.
---@field object tephra.host.Effect The very object that `play` returned.
---@field position tephra.host.Vector
---@field user any What was given to `play`.

---@class tephra.host.Events
---@field dropped integer Module events that did not fit in the queue.
---@field private world tephra.host.World
---@field private queue tephra.host.Event[]
---@field private objects table<string, tephra.host.Effect>
---@field private handles table<string, any>
---@field private held integer
---@field private sweep_at integer
local Events = {}
Events.__index = Events

local MAX_QUEUED = 65536 -- As in the engine.
local FIRST_SWEEP = 64

---@param handle any
---@return string
local function key_of(handle)
  return handle.index .. "." .. handle.generation
end

---@param world tephra.host.World
---@return tephra.host.Events
function Events.new(world)
  return setmetatable({
    world = world, queue = {}, dropped = 0, objects = {}, handles = {}, held = 0, sweep_at = FIRST_SWEEP,
  }, Events)
end

---The one object of an effect, made when the game first meets it.
---@param handle any A tephra_effect.
---@return tephra.host.Effect
function Events:object(handle)
  local key = key_of(handle)
  if not self.objects[key] then
    self.objects[key], self.handles[key] = Effect._new(self.world, handle), native.new("tephra_effect", handle)
    self.held = self.held + 1
  end
  return self.objects[key]
end

---@private
---@param key string
function Events:release_if_gone(key)
  if self.handles[key] and C.tephra_effect_definition(self.world._pointer, self.handles[key]) == nil then
    self.objects[key], self.handles[key], self.held = nil, nil, self.held - 1
  end
end

---@private
function Events:collect()
  local finished
  while true do
    local event = C.tephra_world_poll_event(self.world._pointer)
    if event == nil then break end
    local is_finish = event.type == C.TEPHRA_EVENT_FINISHED
    if is_finish then
      finished = finished or {}
      finished[#finished + 1] = key_of(event.effect)
    end
    if is_finish or #self.queue < MAX_QUEUED then
      local copy = { type = ffi.string(event.name), position = native.vector(event.position) }
      copy.object = self:object(native.new("tephra_effect", event.effect))
      copy.user = copy.object.user
      self.queue[#self.queue + 1] = copy
    else
      self.dropped = self.dropped + 1
    end
  end
  -- Only now: a kept effect may have finished, restarted and raised more before it was killed.
  for index = 1, finished and #finished or 0 do self:release_if_gone(finished[index]) end
end

---Lets go of an effect that was killed.
---@param handle any
function Events:forget(handle)
  self:collect()
  self:release_if_gone(key_of(handle))
end

---Lets go of effects that ended with no event, as when a pack kills one. The cost for each call stays constant.
function Events:tidy()
  if self.held < self.sweep_at then return end
  self:collect()
  for key in pairs(self.handles) do self:release_if_gone(key) end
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
