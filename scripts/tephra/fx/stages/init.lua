-- A stage is a module's spawn or update, bound to one layout: its views and its driver. Instances with equal layouts
-- share a stage, and so share its machine code.
local blocks = require("tephra.fx.stages.blocks")
local copies = require("tephra.fx.stages.copies")
local members = require("tephra.fx.stages.members")
local memory = require("tephra.fx.stages.memory")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local tuning = require("tephra.fx.stages.tuning")
local views = require("tephra.fx.stages.views")

local stages = {}

---@alias tephra.fx.Phase "spawn"|"update"|"update_block"

---@class tephra.fx.Stage
---@field module tephra.fx.ModuleType
---@field phase tephra.fx.Phase
---@field liability tephra.fx.Liability?
---@field run fun(count: integer, first: integer)
---@field crawl function?
---@field run_young function
---@field state userdata A tp_script_stage.
---@field aborted_in function|false With `aborted_at`, where a trace last gave up in a pack's code.
---@field aborted_at integer
---@field called_in function|false With `called_at`, a line, where one last gave up in a call from there.
---@field called_at integer
---@field ended_in table<function, true> Where its traces have ended or given up, since the latest retry.

---Where one instance of a module lies in its emitter's blocks.
---@class tephra.fx.Binding
---@field emitter tephra.fx.EmitterLayout
---@field own tephra.fx.ModuleLayout
---@field used tephra.fx.ModuleLayout[]
---@field liability tephra.fx.Liability? Who pays for it, if not its author.

-- Both are by id. A stage lives as long as a definition has it.
---@type table<integer, tephra.fx.Stage>
stages.all = setmetatable({}, { __mode = "v" })
---@type table<integer, function>
stages.drivers = setmetatable({}, { __mode = "v" })

local STAGE_COST = 5000 -- Operations, for building one and compiling it later.
local FEWEST_SWEPT = 64
local LANES = memory.LANES
local WEAK_KEYS = { __mode = "k" }

local last_id = 0
local swept = 0 -- Stages that had gone by the latest sweep.

---@param stage tephra.fx.Stage
---@return tephra.fx.Place
function stages.place(stage)
  return places.of_function(stage.module[stage.phase]) or stage.module.site.origin.place
end

---The error handler of every driver.
stages.locate = places.handler(function()
  local stage = stages.all[memory.cursor.stage]
  return stage and stages.place(stage)
end)

---@param id integer
---@param run fun(count: integer, first: integer)
---@param crawl function?
---@return function driver Stands in for `run` at first.
local function while_young(id, run, crawl)
  local age, crawled = 0, 0
  return function(count, first)
    if crawl and count < tuning.LONG_BATCH and crawled < tuning.INFANCY then
      crawled = crawled + count
      return tuning.run_young(crawl, stages.locate, count, first)
    end
    age = age + count
    if age >= tuning.YOUTH then stages.drivers[id] = run end
    tuning.run_young(run, stages.locate, count, first)
  end
end

---Whether other modules may write its payload. The engine trusts nothing that it reads there.
---@param layout tephra.fx.ModuleLayout
---@return boolean
local function is_open(layout)
  return layout.name == "orientation"
end

---@param layout tephra.fx.ModuleLayout
---@return boolean
local function has_ranged_param(layout)
  for _, param in ipairs(layout.params) do
    if param.column >= 0 then return true end
  end
  return false
end

---@param module tephra.fx.ModuleType
---@param phase tephra.fx.Phase
---@param binding tephra.fx.Binding
---@return tephra.fx.Stage
local function build(module, phase, binding)
  meter.charge(STAGE_COST)
  last_id = last_id + 1
  local id, at_spawn, raw = last_id, phase == "spawn", phase == "update_block"
  local columns, scope = members.columns(binding.emitter), { stage = id, libraries = {} }
  local driver = copies.of_file("tephra.fx.stages.driver")(id, columns.life * LANES, columns.id * LANES, memory)
  local payloads = {}
  for index, used in ipairs(binding.used) do
    payloads[index] = raw and blocks.payload(used) or members.payload(used.label, used, is_open(used))
  end
  local functions = { random = driver.random, emit = raw and driver.emit_in_run or driver.emit }
  local ctx = views.build(scope, members.context(binding.own, at_spawn, payloads, functions))

  local stage = { module = module, phase = phase, aborted_in = false, aborted_at = 0, called_in = false, called_at = 0 }
  stage.ended_in = setmetatable({}, WEAK_KEYS)
  local owed, skips_frozen = binding.liability, not at_spawn and not module.update_frozen
  local account, note = (owed and owed.pack or module.site.origin.pack).account, owed and owed.note
  stage.liability = owed
  if raw then
    local pointers = blocks.pointers(binding.emitter, binding.own)
    local longest_run = has_ranged_param(binding.own) and 1 or LANES -- ctx.params holds for a whole run
    stage.run = driver.each_run(module[phase], pointers, ctx)
    stage.state = native.stage(id, account, note, skips_frozen, pointers[1], pointers[2], longest_run)
  else
    local p = views.build(scope, members.particle(binding.emitter, at_spawn, driver.kill))
    local own = views.build(scope, members.payload("own", binding.own, true))
    stage.run, stage.crawl = driver.each_particle(module[phase], p, own, ctx)
    stage.state = native.stage(id, account, note, skips_frozen)
  end
  stage.run_young = while_young(id, stage.run, stage.crawl)
  stages.all[id], stages.drivers[id] = stage, stage.run_young
  return stage
end

---@param binding tephra.fx.Binding
---@return string
local function signature(binding)
  local owed = binding.liability
  local parts = { tostring(binding.own.column), owed and tostring(owed.pack.account) .. owed.note }
  for _, param in ipairs(binding.own.params) do parts[#parts + 1] = tostring(param.column) end
  for _, used in ipairs(binding.used) do
    parts[#parts + 1] = is_open(used) and "|open" or "|"
    for _, field in ipairs(used.fields) do
      parts[#parts + 1] = ("%s %s %d"):format(field.type, field.name, field.column)
    end
  end
  return table.concat(parts, " ")
end

---@param module tephra.fx.ModuleType
---@param phase tephra.fx.Phase
---@param binding tephra.fx.Binding
---@return tephra.fx.Stage?
local function stage_for(module, phase, binding)
  if not module[phase] then return nil end
  local key = phase .. " " .. signature(binding)
  local stage = module.stages[key] or build(module, phase, binding)
  module.stages[key] = stage
  return stage
end

---@param instance table
---@param layout tephra.fx.EmitterLayout
---@return tephra.fx.ModuleLayout[]
local function used_layouts(instance, layout)
  local by_label, used = {}, {}
  for _, other in ipairs(layout.modules) do by_label[other.label] = other end
  for index, label in ipairs(instance.type.uses) do
    used[index] = by_label[label] or instance.site:fail(("uses %s, but its emitter has no module with that label%s")
      :format(names.describe(label), names.suggest(label, by_label)))
  end
  return used
end

---Gives each script module of a compiled emitter its `binding` and its stages, `spawn` and `update`.
---@param instances table[]
---@param layout tephra.fx.EmitterLayout
function stages.bind(instances, layout)
  for index, instance in ipairs(instances) do
    if instance.script then
      local module = instance.type
      local binding = { emitter = layout, own = layout.modules[index], used = used_layouts(instance, layout) }
      binding.liability = instance.liability
      local spawn = stage_for(module, "spawn", binding)
      local update = stage_for(module, "update", binding) or stage_for(module, "update_block", binding)
      instance.binding, instance.spawn, instance.update = binding, spawn, update
      native.bind(instance.user, spawn and spawn.state, update and update.state)
    end
  end
end

---@param definitions tephra.fx.Definition[]
---@return integer
local function count_stages(definitions)
  local seen, count = {}, 0
  local function note(stage)
    if stage and not seen[stage] then seen[stage], count = true, count + 1 end
  end
  for _, definition in ipairs(definitions --[[@as tephra.fx.EffectDefinition[] ]]) do
    for _, emitter in ipairs(definition.emitters) do
      for _, instance in ipairs(emitter.modules) do
        note(instance.spawn)
        note(instance.update)
      end
    end
  end
  return count
end

---The machine code of a stage that has gone is freed only by flushing all of it. That costs every live stage a new
---compilation, so it waits until the dead far outnumber the living.
---@param definitions tephra.fx.Definition[] Those that are to live.
function stages.sweep(definitions)
  local living = count_stages(definitions)
  if last_id - swept - living < math.max(FEWEST_SWEPT, 2 * living) then return end
  stages.sweeping = true
  jit.flush()
  stages.sweeping = false
  collectgarbage()
  swept = last_id - living
  for id, stage in pairs(stages.all) do
    stage.run_young = while_young(id, stage.run, stage.crawl)
    stages.drivers[id] = stage.run_young
  end
end

return stages
