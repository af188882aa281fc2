-- Checks what ties an effect's emitters together, and how they give way: triggers, timing, priority and sleep.
local values = require("tephra.fx.definitions.values")

local sequences = {}

local TRIGGER_KEYS = {
  "on", "emit", "event", "count", "chance", "inherit_velocity", "inherit_color", "min_speed", "align", "generations",
}
local BUILT_IN = { birth = true, death = true, collision = true }
local MAX_GENERATIONS, MAX_PRIORITY = 64, 1000

---@param site tephra.fx.Site
---@return string?
local function read_inherit_color(site)
  if site.value ~= nil and site.value ~= "base" and type(site.value) ~= "boolean" then
    site:expected('true, false or "base"')
  end
  return site.value == true and "current" or site.value or nil
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table description In the shape of tephra_trigger_desc.
local function read_trigger(site, params)
  site:only(TRIGGER_KEYS)
  local on, share = site:at("on"):required():string(), site:at("inherit_velocity")
  if type(share.value) == "boolean" then share.value = share.value and 1 or 0 end
  return {
    on = BUILT_IN[on] and on or "signal",
    signal = on,
    emit = site:at("emit"):string(),
    event = site:at("event"):string(),
    count = values.read(site:at("count"), "float", params),
    chance = values.read(site:at("chance"), "float", params),
    inherit_velocity = values.read(share, "float", params),
    inherit_color = read_inherit_color(site:at("inherit_color")),
    min_speed = site:at("min_speed"):number(),
    align = site:at("align"):boolean() ~= false,
    generations = site:at("generations"):whole(1, MAX_GENERATIONS),
  }
end

---@param site tephra.fx.Site An emitter.
---@param params tephra.fx.Params
---@return table
function sequences.read_part(site, params)
  return {
    triggers = site:at("triggers"):list(function(trigger) return read_trigger(trigger, params) end),
    delay = values.read(site:at("delay"), "float", params),
    after = site:at("after"):string(),
    priority = site:at("priority"):whole(-MAX_PRIORITY, MAX_PRIORITY),
    scalable = site:at("scalable"):boolean() ~= false,
  }
end

---@param site tephra.fx.Site An effect.
---@return table
function sequences.read(site)
  local sleep = site:at("sleep_distance")
  if sleep:number() and sleep.value <= 0 then sleep:expected("above 0") end
  return {
    duration = site:at("duration"):number(),
    loop = site:at("loop"):boolean(),
    events = site:at("events"):list(function(event)
      event:only({ "time", "name" })
      return { time = event:at("time"):number(), name = event:at("name"):required():string() }
    end),
    priority = site:at("priority"):whole(-MAX_PRIORITY, MAX_PRIORITY),
    sleep_distance = sleep.value,
  }
end

return sequences
