-- The library's functions that the modules of every pack may call. What the JIT learns from one caller holds for all:
-- it blacklists a function that it fails to compile, and it cannot inline one whose own trace ends in a call to C.
local shared = {}

---@type function[]
local functions = {}

---Turns the JIT on for a function and for those that it defines.
---@param fn function
function shared.compile(fn)
  functions[#functions + 1] = fn
  jit.on(fn, true)
end

---The same for the file that calls it.
function shared.compile_caller()
  shared.compile(debug.getinfo(2, "f").func)
end

---Has the JIT forget what it knows of them. Code that is already compiled keeps running.
function shared.forget()
  for _, fn in ipairs(functions) do
    jit.flush(fn, true)
    jit.on(fn, true)
  end
end

return shared
