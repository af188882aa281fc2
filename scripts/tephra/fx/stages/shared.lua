-- The library's functions that many modules may call. What the JIT learns from one caller holds for all: it blacklists
-- a function that it fails to compile, and it cannot inline one whose own trace ends in a call to C.
local shared = {}

---@type table<function, true>
local functions = setmetatable({}, { __mode = "k" })
local kept = {}

---Turns the JIT on for a function and for those that it defines. They are looked after for as long as `fn` lives.
---@param fn function
function shared.compile_while_alive(fn)
  functions[fn] = true
  jit.on(fn, true)
end

---The same, for as long as the world lives.
---@param fn function
function shared.compile(fn)
  kept[#kept + 1] = fn
  shared.compile_while_alive(fn)
end

---The same for the file that calls it.
function shared.compile_caller()
  shared.compile(debug.getinfo(2, "f").func)
end

function shared.clear_blacklist()
  for fn in pairs(functions) do jit.on(fn, true) end
end

---Drops their own traces. Code that is already compiled keeps running, but their machine code is not freed.
function shared.flush()
  for fn in pairs(functions) do jit.flush(fn, true) end
end

return shared
