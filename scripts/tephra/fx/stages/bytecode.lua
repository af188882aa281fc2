-- Reads a function's bytecode, for what it changes, what it may keep, and why it may not compile.
local instrument = require("tephra.fx.sandbox.instrument")
local util = require("jit.util") --[[@as any]]

local bytecode = {}

---@param fn function|userdata A function or a prototype.
---@param pc integer
---@return integer? opcode, integer a, integer b, integer d
local function decode(fn, pc)
  local word = util.funcbc(fn, pc)
  if not word then return nil, 0, 0, 0 end
  return bit.band(word, 0xff), bit.band(bit.rshift(word, 8), 0xff), bit.rshift(word, 24), bit.rshift(word, 16)
end

-- Opcodes differ between versions of LuaJIT, so they are learnt from the first instruction of each of these.
local KINDS = {}
for body, kind in pairs({
  ["g = a"] = "set_global", ["u = a"] = "set_upvalue", ["u = 's'"] = "set_upvalue", ["u = 0.5"] = "set_upvalue",
  ["u = nil"] = "set_upvalue", ["a.k = b"] = "set_field", ["a[1] = b"] = "set_field", ["a[b] = b"] = "set_field",
  ["a = g"] = "get_global", ["a = u"] = "get_upvalue", ["a = b.k"] = "get_field", ["a = b[1]"] = "get_field",
  ["a = b[a]"] = "get_field", ["a = b"] = "move", ["a = function() end"] = "closure",
}) do
  KINDS[decode(assert(loadstring(("local u return function(a, b) %s end"):format(body)))(), 1)] = kind
end

---@param fn function
---@param pc integer
---@return integer
function bytecode.line(fn, pc)
  return util.funcinfo(fn, pc).currentline
end

---@param fn function
---@param pc integer
---@return boolean
function bytecode.makes_closure(fn, pc)
  return KINDS[decode(fn, pc) or false] == "closure"
end

local RETURN_FIRST = util.funcbc(function(a) return a end, 1)

---@param fn function
---@return boolean idle Whether all that it does is return its first.
function bytecode.returns_its_argument(fn)
  return util.funcbc(fn, 1) == RETURN_FIRST
end

local FIELD_READ = decode(function(a) return a.k end, 1)
local LONGEST_READ = 1000 -- Instructions. No pack pays for the reading.
local VARIABLE = 3 -- The mode of an operand that reads one register. Any run of registers is a copy, or is returned.

---@param fn function
---@param position integer Of a parameter.
---@return table<string, "taken"|"passed through">? fields Those that it reads of that argument: `a.b.c` only passes
---through `b`. Nil if it may do anything else with the argument but return it.
function bytecode.fields_read(fn, position)
  local info, register, fields = util.funcinfo(fn), position - 1, {}
  if not info.params then return nil end
  if position > info.params then return not info.isvararg and fields or nil end
  if info.children or info.bytecodes > LONGEST_READ then return nil end -- A closure may have it.
  for pc = 1, info.bytecodes - 1 do
    local opcode, a, b, d = decode(fn, pc)
    local modes = select(2, util.funcbc(fn, pc))
    local a_mode, b_mode, c_mode = modes % 8, bit.rshift(modes, 3) % 16, bit.rshift(modes, 7) % 16
    local c = b_mode == 0 and d or bit.band(d, 0xff)
    if opcode == FIELD_READ and b == register then
      local name, next_opcode, next_a, next_b = util.funck(fn, -c - 1), decode(fn, pc + 1)
      local replaced = next_opcode == FIELD_READ and next_a == a and next_b == a
      fields[name] = replaced and fields[name] ~= "taken" and "passed through" or "taken"
    elseif a_mode == VARIABLE and a == register or b_mode == VARIABLE and b == register
      or c_mode == VARIABLE and c == register then
      return nil
    end
  end
  return fields
end

---@alias tephra.fx.WriteFound fun(fn: function, line: integer, what: string)

---Follows registers in straight order, which is enough to see `state.count = 1` reach an upvalue's table.
---@param fn function
---@param found tephra.fx.WriteFound
---@return string[] globals Those that it reads.
local function scan(fn, found)
  local shared, globals = {}, {} -- `shared` says what each register was reached through.
  for pc = 1, math.huge do
    local opcode, a, b, d = decode(fn, pc)
    if not opcode then break end
    local kind, what = KINDS[opcode] or "", nil
    if kind:find("global") then
      globals[#globals + 1] = util.funck(fn, -d - 1)
      what = ('the global "%s"'):format(globals[#globals])
    elseif kind:find("upvalue") then
      local name = util.funcuvname(fn, kind == "set_upvalue" and a or d)
      what = name:sub(1, #instrument.PREFIX) ~= instrument.PREFIX and ('the upvalue "%s"'):format(name) or nil
    elseif kind ~= "" and kind ~= "closure" then
      what = shared[kind == "move" and d or b]
    end
    if not kind:find("^set") then
      shared[a] = what
    elseif what then
      found(fn, bytecode.line(fn, pc), kind == "set_field" and "a field of " .. what or what)
    end
  end
  return globals
end

---Finds writes to globals and upvalues, in `fn` and in the pack's functions that it names.
---@param fn any
---@param found tephra.fx.WriteFound
---@param seen table<function, true>
function bytecode.find_writes(fn, found, seen)
  if type(fn) ~= "function" or seen[fn] or debug.getinfo(fn, "S").source:sub(1, 1) ~= "@" then return end
  seen[fn] = true
  for _, name in ipairs(scan(fn, found)) do bytecode.find_writes(rawget(getfenv(fn), name), found, seen) end
  for index = 1, debug.getinfo(fn, "u").nups do
    bytecode.find_writes(select(2, debug.getupvalue(fn, index)), found, seen)
  end
end

return bytecode
