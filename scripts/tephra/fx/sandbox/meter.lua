-- The Lua side of bindings/lua/meter.h: packs' accounts, and how the library charges for its work.
local copies = require("tephra.fx.stages.copies")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local shared = require("tephra.fx.stages.shared")

local meter = {}

meter.LONG_STRING = 32 * 1024 -- Bytes. Arithmetic on one that long is slow enough for the backstop to need telling.
local UNCOMPILED = 4 -- What the library pays for an operation of code that the JIT is kept from.
local REVIEW_ALLOWANCES = 40000 -- About 20 million operations.

local overdrawn = native.overdrawn

---Instrumented code has this table under a name that it cannot spell. Trusted code counts only while `patched`.
local cell = { left = -1, patched = false }
meter.cell = cell

---@type table<integer, tephra.fx.Pack>
local by_purse = setmetatable({}, { __mode = "v" })

---@return tephra.fx.Measures, function chunk
local function copy_measures()
  local chunk = copies.of_file("tephra.fx.sandbox.measures")
  return chunk(cell, overdrawn, native.long_string, meter.LONG_STRING), chunk
end

---For library code that is never compiled. It runs for trusted packs too, when every charge ends in a call to C.
meter.charge = copy_measures().charge
jit.off(meter.charge)

---@param operations number
local function charge_uncompiled(operations)
  meter.charge(operations * UNCOMPILED)
end
names.charge = charge_uncompiled

---For a file of the library whose functions may run for each particle.
---@return tephra.fx.Measures
function meter.compiled_measures()
  local measures, chunk = copy_measures()
  shared.compile(chunk)
  return measures
end

---@param helpers table It gets a `sized` and a `counted` of its own.
local function renew(helpers)
  local measures, chunk = copy_measures()
  helpers.sized, helpers.counted, helpers.chunk = measures.sized, measures.counted, chunk
  shared.compile_while_alive(chunk)
end

---@param pack tephra.fx.Pack
---@return table helpers What its instrumented code calls.
function meter.helpers(pack)
  local payer = pack.payer
  if not payer.helpers then
    payer.helpers = { overdrawn = function() overdrawn(payer.account) end, loading = true }
    renew(payer.helpers)
  end
  return payer.helpers
end

---@param pack tephra.fx.Pack
---@return userdata? account, integer others
local function open_account(pack)
  local purse, account = 0, false ---@type integer, userdata|false|nil
  while account == false do
    purse = purse + 1
    account = not by_purse[purse] and native.account(purse, pack.name)
  end
  if account then by_purse[purse] = pack end
  return account or nil, purse - 1
end

---Gives a pack its `payer` and, if it is untrusted, its `account`. A dependency's file that runs for another pack is
---paid for by that one, unless it is trusted.
---@param pack tephra.fx.Pack
function meter.enrol(pack)
  local borrower = pack.borrower
  pack.payer = borrower and (borrower.trusted and not pack.trusted and pack.lender or borrower) or pack
  pack.account = pack.payer.account
  if pack.trusted or borrower then return end
  pack.account = open_account(pack)
  if pack.account then return end
  collectgarbage() -- Versions that have gone may still hold purses.
  local account, others = open_account(pack)
  pack.account = account or error(('pack "%s" is past the limit of %d untrusted packs'):format(pack.name, others), 0)
end

---@param purse? integer By default, the running pack's.
---@return tephra.fx.Pack?
function meter.pack_of(purse)
  return by_purse[purse or native.purse()]
end
shared.compile(meter.pack_of)

---Runs library code that has limits of its own at no cost to the running pack.
---@param fn function
---@param ... any
---@return any result
function meter.free(fn, ...)
  local done, result = native.metered(nil, 0, nil, fn, ...)
  if not done then error(result, 0) end
  return result
end

---@param fault any
---@return string
local function as_text(fault)
  return type(fault) == "string" and fault or ("a metamethod raised %s"):format(names.describe(fault))
end

---@param fn function
---@param ... any
---@return any result
local function untimed(fn, ...)
  native.untimed()
  return (fn(...))
end

---Runs library code that checks what a pack has defined. It has funds of its own, which a host's small budget does not
---cut, and which shared nodes cannot multiply without end.
---@param pack tephra.fx.Pack
---@param fn function
---@param ... any
---@return any result
function meter.review(pack, fn, ...)
  local done, result, stopped = native.metered(pack.account, REVIEW_ALLOWANCES, as_text, untimed, fn, ...)
  if stopped and not result:find("^.-:%d+: ") then
    local entry = pack.source:show(pack.source.entry)
    result = ('%s:1: the definitions are too large, so pack "%s" is disabled'):format(entry, pack.name)
  end
  shared.clear_blacklist() -- Nothing compiles under a loading pack's line hook.
  if pack.helpers and pack.helpers.loading then -- Its modules get copies that never ran under the line hook.
    pack.helpers.loading = false
    renew(pack.helpers)
  end
  if not done then error(result, 0) end
  return result
end

return meter
