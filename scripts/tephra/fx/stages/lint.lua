-- Warnings about per-particle functions. bindings/lua/watch.c notices one that is not compiled; this says why.
local bytecode = require("tephra.fx.stages.bytecode")
local held = require("tephra.fx.definitions.held")
local ffi = require("ffi")
local memory = require("tephra.fx.stages.memory")
local native = require("tephra.fx.native")
local order = require("tephra.fx.sandbox.order")
local places = require("tephra.fx.places")
local sandbox = require("tephra.fx.sandbox")
local shared = require("tephra.fx.stages.shared")
local stages = require("tephra.fx.stages")
local strings = require("tephra.fx.sandbox.strings")
local tuning = require("tephra.fx.stages.tuning")
local values = require("tephra.fx.definitions.values")

local lint = {}

-- Short loops can take many tries to compile. The pauses between this many samples outlast the JIT's own patience.
local STRIKES_WITHOUT_CAUSE = 24
local STRIKES_FOR_A_RETRY = 4

-- These stand in for C functions, and cannot be compiled either.
local METERED = { [strings.library.gsub] = true, [strings.library.gmatch] = true }

local FLUSHED = "the JIT ran out of room and flushed its machine code: script modules are slow until it has caught up"

---What has been said of each module, which may have a stage for each of many layouts.
---@type table<tephra.fx.ModuleType, table<string, true>>
local warned = setmetatable({}, { __mode = "k" })

---@param stage tephra.fx.Stage
---@param topic string
---@param place tephra.fx.Place
---@param phrase string
local function warn_once(stage, topic, place, phrase)
  local module, key = stage.module, stage.phase .. topic
  warned[module] = warned[module] or {}
  if warned[module][key] then return end
  warned[module][key] = true
  native.report("warning", ('%s: %s of module "%s" %s'):format(places.show(place), stage.phase, module.name, phrase))
end

---It runs inside the JIT, so it must call nothing that is compiled, such as a string's methods.
---@param event string
---@param fn function
---@param pc integer
local function on_trace(event, _, fn, pc)
  native.compiling(event == "start")
  if event == "flush" and not stages.sweeping then native.report("warning", FLUSHED) end
  local stage = (event == "abort" or event == "stop") and stages.all[memory.cursor.stage]
  if not stage then return end
  stage.ended_in[fn] = true
  if event == "stop" then return end
  if METERED[fn] then stage.called_in, stage.called_at = native.pack_frame() end
  if pc == 0 or getfenv(fn) == _G then return end
  if not (stage.aborted_in and bytecode.makes_closure(stage.aborted_in, stage.aborted_at)) then
    stage.aborted_in, stage.aborted_at = fn, pc
  end
end

function lint.attach()
  local attach = rawget(jit, "attach")
  attach(function(...) pcall(on_trace, ...) end, "trace") -- An error would go to stderr.
end

---Sound code with a short loop gets blacklisted if it is unlucky, or long runs on one particle, and other callers can
---spoil the functions that it calls. This clears their record.
---@param stage tephra.fx.Stage
local function retry(stage)
  tuning.clear_penalties()
  shared.clear_blacklist()
  shared.flush()
  for fn in pairs(stage.ended_in) do
    local author = sandbox.author(fn)
    if debug.getinfo(fn, "S").what ~= "C" then jit.flush(fn) end
    if author and not author.trusted then jit.on(fn) end -- A trusted pack may have turned it off itself.
    stage.ended_in[fn] = nil
  end
  for _, fn in ipairs({ stage.run, places.of_function(stage.module[stage.phase]) and stage.module[stage.phase] }) do
    jit.flush(fn)
    jit.on(fn)
  end
end

---@param id integer The stage's.
---@param strikes integer Samples of long batches, in a row, that were interpreted.
---@param file string? With `line`, a call for which the compiled code has to stop, if that is all that is wrong.
---@param line integer
---@return boolean warned
function lint.fell_off_jit(id, strikes, file, line)
  local stage = stages.all[id]
  local fn, pc = stage.aborted_in, stage.aborted_at
  local place, cause = fn and places.of_function(fn, bytecode.line(fn, pc)), "the compiler gives up here"
  if fn and bytecode.makes_closure(fn, pc) then
    cause = "it makes a function here; define that outside"
  elseif not jit.status() then
    cause = "the JIT is off"
  elseif file or stage.called_in then
    place = file and { file = file, line = line } or places.of_function(stage.called_in, stage.called_at)
    cause = "the library call here cannot be compiled"
  elseif strikes < STRIKES_WITHOUT_CAUSE then
    if strikes > 0 and strikes % STRIKES_FOR_A_RETRY == 0 then retry(stage) end
    return false
  end
  warn_once(stage, "jit", place or stages.place(stage), "falls off the JIT and runs many times slower: " .. cause)
  return true
end

---@param stage tephra.fx.Stage?
local function check_writes(stage)
  if not stage then return end
  bytecode.find_writes(stage.module[stage.phase], function(fn, line, what)
    warn_once(stage, what, places.of_function(fn, line) or stages.place(stage),
      ("writes %s; a per-particle function should change only p and own"):format(what))
  end, {})
end

---@param setting {value: tephra.fx.Value?}
---@param param tephra.fx.Param
---@param definition tephra.fx.EffectDefinition
---@return number[]
local function typical_value(setting, param, definition)
  local value = setting.value
  if not value then return param.value end
  if value.keys then return value.keys[1].value end
  return value.a.constant or definition.params_by_name[value.a.param].value
end

---@param instance table
---@param definition tephra.fx.EffectDefinition
local function rehearse(instance, definition)
  local binding = instance.binding
  local params = ffi.new("double[?]", 4 * #instance.settings + 1) --[[@as any]]
  local block = ffi.new("float[?]", binding.emitter.column_count * memory.LANES) --[[@as any]]
  for index, field in ipairs(binding.own.params) do
    local numbers = typical_value(instance.settings[index], instance.type.params[index], definition)
    for component = 0, values.COMPONENTS[field.type] - 1 do
      local number = numbers[component + 1] or numbers[1]
      params[4 * (index - 1) + component] = number
      for lane = 0, field.column >= 0 and memory.LANES - 1 or -1 do
        block[(field.column + component) * memory.LANES + lane] = number
      end
    end
  end
  native.rehearse(instance.user, binding.own.column, params, block, ffi.sizeof(block))
end

---tephra_world_check_scripts()
function lint.check()
  for _, definition in order.pairs(held) do
    for _, emitter in ipairs(definition.emitters or {}) do
      for _, instance in ipairs(emitter.modules) do
        check_writes(instance.spawn)
        check_writes(instance.update)
        if instance.binding then rehearse(instance, definition) end
      end
    end
  end
end

return lint
