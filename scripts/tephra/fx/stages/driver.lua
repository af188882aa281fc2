-- The loop of one stage, and the functions that its views hand out. Traces belong to bytecode, so tephra.fx.stages
-- loads a copy of this file for each stage. Results are in brackets because a tail call can stop a trace.
local STAGE, LIFE, ID, memory = ...
local cursor, batch, floats, ints = memory.cursor, memory.batch, memory.floats, memory.ints
local bxor, rshift, tobit, type = bit.bxor, bit.rshift, bit.tobit, type
local DEAD = math.huge
local LONGEST_NAME = 63

---@class tephra.fx.Driver
local driver = {}

---@param call string
local function check_open(call)
  if cursor.stage ~= STAGE then error(call .. " can only be used inside the call that was given it", 0) end
end

---tp_mix32() in engine/base/random.h. A double cannot hold the products, so they are 64-bit integers.
---@param x integer
---@return integer
local function mix(x)
  x = tobit(bxor(x, rshift(x, 16)) * 0x7feb352dLL)
  x = tobit(bxor(x, rshift(x, 15)) * 0x846ca68bLL)
  return (bxor(x, rshift(x, 16)))
end

---The same numbers as tephra_random().
---@param min? number
---@param max? number
---@return number
function driver.random(min, max)
  check_open("ctx.random")
  local draw = cursor.draw + 1
  cursor.draw = draw
  local key = mix(tobit(tobit(batch.random_key) + tobit(draw * 0x9e3779b9LL)))
  local unit = rshift(mix(tobit(mix(ints[cursor.index][ID]) + key)), 8) * 2 ^ -24
  if min == nil and max == nil then return unit end
  if type(min) ~= "number" or type(max) ~= "number" then
    error("ctx.random takes nothing or two numbers, and is called with a dot: ctx.random(0, 1)", 0)
  end
  return min + (max - min) * unit
end

---@param name string
function driver.emit(name)
  check_open("ctx.emit")
  if type(name) ~= "string" then error('ctx.emit takes a name, and is called with a dot: ctx.emit("splash")', 0) end
  if name == "finished" or #name > LONGEST_NAME then
    error(('ctx.emit takes a name of at most %d bytes other than "finished", unlike "%s"')
      :format(LONGEST_NAME, name:sub(1, 2 * LONGEST_NAME)), 0)
  end
  batch.emit(batch.batch, floats[cursor.index], name)
end

function driver.kill()
  check_open("p:kill")
  floats[cursor.index][LIFE] = DEAD
end

---@param callback function
---@param p userdata
---@param own userdata
---@param ctx userdata
---@return fun(count: integer, first: integer) run
---@return fun(count: integer, first: integer) crawl The same, in a loop that is never compiled.
function driver.each_particle(callback, p, own, ctx)
  local function crawl(count, first)
    for index = first, first + count - 1 do
      cursor.index, cursor.draw = index, 0
      callback(p, own, ctx)
    end
  end
  jit.off(crawl)
  return function(count, first)
    for index = first, first + count - 1 do
      cursor.index = index
      cursor.draw = 0
      callback(p, own, ctx)
    end
  end, crawl
end

---@param callback function
---@param pointers ffi.cdata*[] C aims these at each run. In a table, the JIT does not take them for constants.
---@param ctx userdata
---@return fun(count: integer)
function driver.each_run(callback, pointers, ctx)
  return function(count) callback(pointers[1], pointers[2], count, ctx) end
end

---ctx.emit for update_block.
---@param name string
---@param lane? integer
function driver.emit_in_run(name, lane)
  local first = cursor.index
  lane = lane or 0
  if type(lane) ~= "number" or not (lane >= 0 and lane < batch.count) then
    error("ctx.emit takes a name and an index from 0 to count - 1", 0)
  end
  cursor.index = first + lane
  driver.emit(name)
  cursor.index = first
end

return driver
