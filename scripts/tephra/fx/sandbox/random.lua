-- A pack's own math.random, so that no pack can see or shift another's numbers. It is Marsaglia's xorshift128.
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local shared = require("tephra.fx.stages.shared")

shared.compile_caller()

local bxor, lshift, rshift, tobit = bit.bxor, bit.lshift, bit.rshift, bit.tobit
local charge, floor = meter.compiled_measures().charge, math.floor

local SEED_COST = 100

local random = {}

---@param state integer[]
---@return number unit From 0 to below 1.
local function draw(state)
  local oldest, newest = bxor(state[1], lshift(state[1], 11)), state[4]
  local word = bxor(newest, rshift(newest, 19), oldest, rshift(oldest, 8))
  state[1], state[2], state[3], state[4] = state[2], state[3], newest, word
  return tobit(word + newest) * 2 ^ -32 + 0.5
end

---@param state integer[]
---@param text string
local function seed(state, text)
  state[1], state[2], state[3], state[4] = 123456789, 362436069, 521288629, 88675123
  for index = 1, #text + 16 do
    state[1] = tobit(state[1] + floor(draw(state) * 2 ^ 32) + (string.byte(text, index) or 0))
  end
end

---@param value any
---@param position integer
---@param call string
---@return number
local function number_argument(value, position, call)
  if type(value) == "number" then return value end
  error(("bad argument #%d to '%s' (number expected, got %s)"):format(position, call, type(value)), 0)
end

---@param name string The pack's. With the world's seed, it decides the numbers until `randomseed` is called.
---@return function random, function randomseed
function random.new(name)
  local state = {}
  seed(state, ("%d %s"):format(native.seed, name))
  return function(low, high)
    local unit = draw(state)
    if low == nil then return unit end
    if high == nil then return floor(unit * number_argument(low, 1, "random")) + 1 end
    return floor(unit * (number_argument(high, 2, "random") - number_argument(low, 1, "random") + 1)) + low
  end, function(number)
    charge(SEED_COST)
    seed(state, string.format("%.17g", number_argument(number, 1, "randomseed")))
  end
end

return random
