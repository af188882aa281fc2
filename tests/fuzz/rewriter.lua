-- What must hold of any script that the loop-check rewriter is given. It is judged by the bytecode that LuaJIT makes of
-- the script before and after, and by running both.
local instrument = require("tephra.fx.sandbox.instrument")
local lexer = require("tephra.fx.sandbox.lexer")
local text = require("tephra.fx.packs.text")
local util = require("jit.util")

local STRING_OPERAND, JUMP_OPERAND = 10, 13
local BUDGET = 2000
local NO_ROOM = { "more than %d+", "too many", "too complex", "too long" } -- The checks take a little of each limit.

local function opcode(body) return util.funcbc(assert(loadstring("local a " .. body)), 2) % 256 end
local GLOBAL_ACCESS = { [opcode("a = g")] = true, [opcode("g = a")] = true }

local function functions_in(fn, list)
  list[#list + 1] = fn
  for index = 1, util.funcinfo(fn).gcconsts do
    local constant = util.funck(fn, -index)
    if type(constant) == "proto" then functions_in(constant, list) end
  end
  return list
end

-- Each instruction's string or the place that it may jump to, and the lines on which globals are used.
local function disassemble(fn)
  local info, code, uses = util.funcinfo(fn), {}, {}
  for pc = 1, info.bytecodes - 1 do
    local word, modes = util.funcbc(fn, pc)
    local mode, is_wide = bit.rshift(modes, 7) % 16, bit.rshift(modes, 3) % 16 == 0
    local operand = bit.rshift(word, 16) % (is_wide and 65536 or 256)
    code[pc] = mode == STRING_OPERAND and util.funck(fn, -operand - 1) or mode == JUMP_OPERAND and pc + operand - 0x7FFF
    if GLOBAL_ACCESS[word % 256] then uses[#uses + 1] = code[pc] .. "@" .. util.funcinfo(fn, pc).currentline end
  end
  return code, table.concat(uses, " "), info.linedefined
end

-- With the checks taken out, no way through the code may come back on itself.
local function check_loops(code, check)
  local open, closed = {}, {}
  local function walk(pc)
    if code[pc] == nil or code[pc] == check or closed[pc] then return end
    assert(not open[pc], "a loop has no check")
    open[pc] = true
    walk(pc + 1)
    if type(code[pc]) == "number" then walk(code[pc]) end
    closed[pc] = true
  end
  for pc = 1, #code do walk(pc) end
end

local function check_code(original, rewritten, check)
  local before, after = functions_in(original, {}), functions_in(rewritten, {})
  table.remove(after, 1) -- It only takes the cell.
  assert(#before == #after, "a function has come or gone")
  for index = 1, #before do
    local _, uses, line = disassemble(before[index])
    local code, new_uses, new_line = disassemble(after[index])
    assert(uses == new_uses and (index == 1 or line == new_line), ("lines moved: %s\n%s"):format(uses, new_uses))
    assert((code[1] or code[2] or code[3]) == check, "a function does not start with a check") -- It fetches the cell.
    check_loops(code, check)
  end
end

-- What a chunk with no library returns and leaves in its globals, or nil if it fails.
local function outcome(chunk, globals)
  local strings = debug.getmetatable("")
  jit.off(chunk, true)
  debug.setmetatable("", nil)
  local results = { pcall(setfenv(chunk, globals), 1, "two") }
  debug.setmetatable("", strings)
  if not results[1] then return nil end
  local parts = {}
  for _, values in ipairs({ results, globals }) do
    for key, value in pairs(values) do
      local has_address = type(value) == "table" or type(value) == "function"
      parts[#parts + 1] = key .. "=" .. (has_address and type(value) or tostring(value))
    end
  end
  table.sort(parts)
  return table.concat(parts, " ")
end

local function check_meaning(original, rewritten, trusted)
  local stopped = false
  local function stop()
    stopped = true
    error("stopped")
  end
  local helpers = {
    overdrawn = stop,
    sized = function(value) return type(value) == "string" and #value > 4096 and stop() or value end,
    counted = function(...)
      if select("#", ...) > 100 then stop() end
      return ...
    end,
  }
  local metered = outcome(rewritten({ left = BUDGET, patched = trusted }, helpers), {})
  if stopped then return false end
  local plain = outcome(original, {})
  assert(metered == plain, ("it gave %s, and now gives %s"):format(plain, metered))
  return true
end

local function lacks_room(fault)
  for _, pattern in ipairs(NO_ROOM) do
    if fault:find(pattern) then return true end
  end
  return false
end

return function(bytes)
  local source, fault = text.decode(bytes)
  if not source then return "fuzz.lua: " .. fault end
  source = lexer.plain_spaces(source)
  lexer.tokenize(source)
  local original = load(source, "=fuzz.lua", "t")
  if not original then return "fuzz.lua: LuaJIT refuses it" end

  local ends = true -- Known by the untrusted run, which alone bounds the strings.
  for _, trusted in ipairs({ false, true }) do
    local taken, result = pcall(instrument.rewrite, source, "fuzz.lua", math.huge, trusted)
    if not taken then
      assert(not trusted and result:find("^fuzz%.lua:%d+: %S+ is an FFI number"), result)
      return result
    end
    local rewritten, cause = load(result, "=fuzz.lua", "t")
    if not rewritten then return assert(lacks_room(cause), cause) and cause end
    check_code(original, rewritten, trusted and "patched" or "left")
    ends = ends and check_meaning(original, rewritten, trusted)
  end
  return nil
end
