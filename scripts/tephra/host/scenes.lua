-- A world's calls about scenes: loading them, and the sources and layers that decide which cells run.
local ffi = require("ffi")
local check = require("tephra.host.check")
local native = require("tephra.host.native")

local C, open, outcome = native.C, check.open, native.outcome

---@class tephra.host.World
local World = {}

---@alias tephra.CellState "unloaded"|"loaded"|"activated"

local STATES = { unloaded = C.TEPHRA_CELL_UNLOADED, loaded = C.TEPHRA_CELL_LOADED, activated = C.TEPHRA_CELL_ACTIVATED }
local STATE_NAMES = {}
for name, state in pairs(STATES) do STATE_NAMES[state] = name end

---The "pack:name" of every scene that can be loaded, in load order.
---@return string[]
function World:scenes()
  return (native.list(open(self), C.tephra_world_scene_name_at, ffi.string))
end

---Partitions the scene. Its cells then load in steps, or in `wait_for_assets`.
---@param name string
---@return true? ok, string? message
function World:load_scene(name)
  local world = open(self)
  return outcome(world, C.tephra_world_load_scene(world, check.string(name, "a scene's name")))
end

---Its actors go at once, and the world remembers their damage.
---@param name string
---@return true? ok, string? message
function World:unload_scene(name)
  local world = open(self)
  return outcome(world, C.tephra_world_unload_scene(world, check.string(name, "a scene's name")))
end

---For every scene, loaded now or later.
---@param name string
---@param state tephra.CellState
---@return true? ok, string? message
function World:set_layer(name, state)
  local world = open(self)
  check.string(name, "a layer's name")
  return outcome(world, C.tephra_world_set_layer(world, name, check.choice(state, "a layer's state", STATES)))
end

---The work that a step may spend on starting actors. An actor costs 1, and more if it must be warmed.
---@param budget number 64 by default. `math.huge` turns it off.
---@return true? ok, string? message
function World:set_activation_budget(budget)
  local world = open(self)
  return outcome(world, C.tephra_world_set_activation_budget(world, check.type(budget, "number", "a budget")))
end

---@param name string As in "farm/door". A scene's name may come first, to choose among several.
---@return tephra.host.Effect|tephra.host.Destructible|nil object Nil unless the actor is activated.
function World:actor(name)
  local actor = C.tephra_world_find_actor(open(self), check.string(name, "an actor's name"))
  if actor == nil then return nil end
  local is_effect = actor.type == C.TEPHRA_ACTOR_EFFECT
  local handle = is_effect and native.new("tephra_effect", actor.effect)
    or native.new("tephra_destructible", actor.object)
  self._events:tidy()
  return is_effect and self._events:object(handle) or self._events:destructible(handle)
end

---@class tephra.host.Cell
---@field name string "grid_X_Y_Z_level" or "persistent", then any layers: "_night+rain".
---@field scene string
---@field grid string? Nil for a persistent cell.
---@field level integer
---@field x integer
---@field y integer
---@field z integer
---@field state tephra.CellState
---@field wanted tephra.CellState As of the latest step.
---@field bounds tephra.host.Bounds Of its content.
---@field layers string[]
---@field actors string[] Their full names.

---@param world any
---@param scene integer
---@param cell any A tephra_cell_info.
---@return tephra.host.Cell
local function read_cell(world, scene, cell)
  local layers, actors = {}, {}
  for index = 1, cell.layer_count do layers[index] = ffi.string(cell.layers[index - 1]) end
  for index = 1, cell.actor_count do
    actors[index] = ffi.string(C.tephra_scene_actor_at(world, scene, cell.first_actor + index - 1).name)
  end
  return {
    name = ffi.string(cell.name), scene = ffi.string(C.tephra_world_loaded_scene_at(world, scene).name),
    grid = cell.grid ~= nil and ffi.string(cell.grid) or nil, level = cell.level,
    x = tonumber(cell.x), y = tonumber(cell.y), z = tonumber(cell.z), bounds = native.bounds(cell.bounds),
    state = STATE_NAMES[tonumber(cell.state)], wanted = STATE_NAMES[tonumber(cell.wanted)],
    layers = layers, actors = actors,
  }
end

---@return tephra.host.Cell[] cells Of every loaded scene. None is empty.
function World:cells()
  local world, cells, scene = open(self), {}, 0
  while C.tephra_world_loaded_scene_at(world, scene) ~= nil do
    for index = 0, C.tephra_world_loaded_scene_at(world, scene).cell_count - 1 do
      cells[#cells + 1] = read_cell(world, scene, C.tephra_scene_cell_at(world, scene, index))
    end
    scene = scene + 1
  end
  return cells
end

---@class tephra.host.Source
---@field package _world tephra.host.World
---@field package _handle any
local Source = {}
Source.__index = Source

---@class tephra.host.SourceOptions
---@field position? tephra.VectorLike
---@field priority? number 0 by default. The cells of a higher one load first.
---@field range_scale? number Multiplies each grid's range.
---@field state? tephra.CellState What it asks of the cells in range: "activated" by default.

local SOURCE_OPTIONS = { position = "any", priority = "number", range_scale = "number", state = "any" }

---Something that cells load round, such as a player. It stays until it is removed.
---@param options? tephra.host.SourceOptions
---@return tephra.host.Source? source, string? message
function World:source(options)
  local world, desc = open(self), native.default("tephra_source_desc")
  options = check.options(options, "source", SOURCE_OPTIONS)
  if options.position ~= nil then check.vector(desc.position, options.position, "position") end
  if options.state ~= nil then desc.state = check.choice(options.state, "state", STATES) end
  desc.priority, desc.range_scale = options.priority or desc.priority, options.range_scale or desc.range_scale
  local handle = C.tephra_world_add_source(world, desc)
  if handle.generation == 0 then return nil, native.last_error(world) end
  local source = setmetatable({ _world = self, _handle = handle }, Source)
  return source
end

local scratch = native.new("tephra_position")

---@param position tephra.VectorLike
---@return true? ok, string? message
function Source:move(position)
  check.self(self, Source, "source")
  local world = check.world(self._world)
  return outcome(world, C.tephra_source_move(world, self._handle, check.vector(scratch, position, "position")))
end

---@return true? ok, string? message
function Source:remove()
  check.self(self, Source, "source")
  local world = check.world(self._world)
  return outcome(world, C.tephra_source_remove(world, self._handle))
end

return World
