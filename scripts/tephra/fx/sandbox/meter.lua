-- The Lua side of bindings/lua/meter.h: packs' accounts, and how the library charges for its work.
local copies = require("tephra.fx.stages.copies")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")

---@class tephra.fx.Meter
---@field sized function See tephra.fx.sandbox.measures.
---@field counted function
local meter = {}

meter.LONG_STRING = 32 * 1024 -- Bytes. Arithmetic on one that long is slow enough for the backstop to need telling.
local BYTES_IN_AN_OPERATION = 64 -- Of those that are copied or compared in bulk.
local UNCOMPILED = 4 -- What the library pays for an operation of code that the JIT is kept from.
local REVIEW_ALLOWANCES = 40000 -- About 20 million operations.

local LONG_STRING, overdrawn = meter.LONG_STRING, native.overdrawn

---Instrumented code has this table under a name that it cannot spell. Trusted code counts only while `patched`.
local cell = { left = -1, patched = false }
meter.cell = cell

---@type table<integer, tephra.fx.Pack>
local by_purse = setmetatable({}, { __mode = "v" })

---Takes operations from the pack that is running, and stops it if it has too few. It is free while none is.
---@param operations number Not negative, and not NaN.
local function charge(operations)
  cell.left = cell.left - operations
  if cell.left < 0 then overdrawn() end
end

---@param bytes number The length of a string that the running pack is making.
local function charge_string(bytes)
  if bytes > LONG_STRING then native.long_string(bytes) end
  charge(bytes / BYTES_IN_AN_OPERATION)
end

meter.charge, meter.charge_string = charge, charge_string

---@param operations number
local function charge_uncompiled(operations)
  charge(operations * UNCOMPILED)
end
names.charge = charge_uncompiled

---@param helpers table It gets a `sized` and a `counted` of its own.
local function renew(helpers)
  helpers.sized, helpers.counted = copies.of_file("tephra.fx.sandbox.measures")(charge, charge_string)
end
renew(meter)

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

local compiled = {} -- Chunks.

---Turns the JIT on for the file that calls it, whose functions may run for each particle.
function meter.compile_caller()
  compiled[#compiled + 1] = debug.getinfo(2, "f").func
  jit.on(compiled[#compiled], true)
end
meter.compile_caller()

---The JIT blacklists a function that it fails to compile, as it does under a loading pack's line hook, and then gives
---up on every module that calls it. This clears the record of the functions that all packs share.
function meter.clear_blacklist()
  for _, chunk in ipairs(compiled) do jit.on(chunk, true) end
  jit.on(meter.sized)
  jit.on(meter.counted)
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
  meter.clear_blacklist()
  if pack.helpers and pack.helpers.loading then -- Its modules get copies that never ran under the line hook.
    pack.helpers.loading = false
    renew(pack.helpers)
  end
  if not done then error(result, 0) end
  return result
end

return meter
