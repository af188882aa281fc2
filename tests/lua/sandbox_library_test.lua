-- The safe libraries against LuaJIT's own, which this script has.
local s = require("sandbox_helpers")
local t = require("harness")

local SHOW = [[
local function show(ok, ...)
  local parts = { ... }
  for index = 1, select("#", ...) do parts[index] = type(parts[index]) .. " " .. tostring(parts[index]) end
  return ok and table.concat(parts, ", ") or "error"
end
local results = {}
local function try(...) results[#results + 1] = show(pcall(...)) end
]]

---Runs `source` here and in a pack, and expects each of its calls of `try` to have the same outcome in both.
local function compare(source, at_least)
  local expected = assert(loadstring(SHOW .. source .. " return results"))()
  t.between(#expected, at_least, math.huge)
  for index, text in ipairs(expected) do expected[index] = ("%q"):format(text):gsub("\200", "\\200") end
  t.world(SHOW .. source .. ([[
    for index, text in ipairs { %s } do
      if results[index] ~= text then error(("call %%d gave %%s, not %%s"):format(index, results[index], text)) end
    end]]):format(table.concat(expected, ",")), { script_budget = math.huge })
end

t.case("random patterns match as LuaJIT's do", function()
  compare([==[
    local seed = 1
    local function pick(list) seed = seed * 16807 % 2147483647 return list[seed % #list + 1] end
    local function string_of(list, lengths)
      local text = ""
      for _ = 1, pick(lengths) do text = text .. pick(list) end
      return text
    end
    local ITEMS = { "a", "b", "a", ".", "%a", "%d", "%S", "%W", "%p", "%u", "%x", "%z", "%c", "%g", "%l", "%.", "%%",
      "%", "[ab]", "[^a]", "[a-c]", "[%d-]", "[]]", "[^]]", "[a-]", "[%]b]", "[", "]", "*", "*", "+", "-", "?",
      "(", ")", "(.)", "(a*)", "()", "%1", "%2", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f", "^", "$" }
    local LETTERS = { "a", "a", "a", "b", "c", "1", " ", "(", ")", "]", "-", "A", ".", "%", "\0", "\200", "^" }
    local function all(text, pattern)
      local found = ""
      for a, b in text:gmatch(pattern) do found = found .. a .. "," .. tostring(b) .. ";" end
      return found
    end
    for _ = 1, 4000 do
      local text, pattern = string_of(LETTERS, { 0, 1, 3, 6, 9 }), string_of(ITEMS, { 0, 1, 2, 2, 3, 3, 4, 5 })
      local start = pick { 1, 1, 1, 0, 2, 4, -1, -3, -20, 20 }
      try(string.find, text, pattern, start)
      try(string.match, text, pattern, start)
      try(string.find, text, pattern, start, true)
      try(all, text, pattern)
      local replacement = pick { "x", "<%0>", "%1%1", "%2", "%%", "", 7, { a = "A", b = false }, string.upper }
      if not pcall(string.gsub, text, pattern, type) then replacement = type end -- or LuaJIT may overlook a stray "("
      try(string.gsub, text, pattern, replacement, pick { 99, 99, 0, 1, 2 })
    end]==], 20000)
end)

t.case("the other string functions give what LuaJIT's do", function()
  compare([[
    local shown = setmetatable({}, { __tostring = function() return "shown" end })
    try(string.format, "%5.2f %d %s %q %x %5s %% up", 1.5, 3, "a", "b\n", 255, 12)
    try(string.format, "%s %s %s %s", nil, false, true, shown) try(string.format, "%d", {}) try(string.format, "%s")
    try(string.format, "%d", "12") try(string.format, 12) try(string.format)
    try(string.rep, "ab", 3) try(string.rep, "ab", 3, ",") try(string.rep, "ab", 0) try(string.rep, "", 3, "-")
    try(string.rep, "a", -1) try(string.rep, "a", "2") try(string.rep, "a", 2.5) try(string.rep, "a")
    try(string.rep, 1, 2)
    try(string.sub, "hello", 2) try(string.sub, "hello", -3, -2) try(string.sub, "hello") try(string.sub, 123, 2)
    try(string.byte, "abc") try(string.byte, "abc", 2) try(string.byte, "abc", 1, -1) try(string.byte, "")
    try(string.char, 97, 98) try(string.char, 256) try(string.upper, "aB") try(string.lower, 12)
    try(string.reverse, "ab") try(string.len, "abc") try(string.upper)
    try(string.find, "a)b", ")") try(string.find, 123, 2)
    try(tonumber, "0x10") try(tonumber, "z", 36) try(tonumber, nil) try(tonumber, " 1e2 ") try(tonumber, "1LL")
    try(tostring, 1.5) try(tostring, nil) try(tostring, shown)]], 40)
end)

t.case("the table functions give what LuaJIT's do", function()
  compare([[
    local function on(call, ...)
      local list = { 1, 2, 3, 4 }
      try(call, list, ...)
      try(unpack, list, -1, 7)
    end
    on(table.insert, 9) on(table.insert, 1, 9) on(table.insert, 5, 9) on(table.insert, 7, 9) on(table.insert, 0, 9)
    on(table.insert) on(table.insert, 1, 2, 3) on(table.insert, nil) on(table.insert, "x", 1)
    on(table.remove) on(table.remove, 1) on(table.remove, 4) on(table.remove, 9) on(table.remove, 0)
    on(table.concat) on(table.concat, ", ", 2) on(table.concat, 0, 2, 3) on(table.concat, "", 1, 5) on(table.concat, {})
    on(unpack) on(unpack, 2) on(unpack, 3, 2) on(table.maxn) on(table.getn) on(table.sort, 1)
    on(function(list) table.move(list, 1, 3, 2) end) on(table.sort, function(a, b) return a > b end)
    try(table.remove, {}) try(table.insert, nil, 1) try(table.sort, { 1, "a" })
    for count = 0, 40 do
      local list = {}
      for index = 1, count do list[index] = index * 7919 % 31 end
      table.sort(list)
      try(unpack, list)
    end]], 90)
end)

t.case("pcall, xpcall and coroutines give what LuaJIT's do", function()
  compare([[
    local function fail() error("no", 0) end
    try(pcall, fail) try(pcall, select, 2, 1, nil, 3) try(pcall, error) try(pcall)
    try(function() return select(2, pcall(error, results)) == results end)
    try(xpcall, fail, function(message) return message .. "!" end) try(xpcall, math.max, print, 1, 2) try(xpcall, fail)
    local thread = coroutine.create(function(a) return pcall(coroutine.yield, a, nil) end)
    for value = 1, 3 do try(coroutine.resume, thread, value) try(coroutine.status, thread) end
    local counter = coroutine.wrap(function() for index = 1, 2 do coroutine.yield(index) end fail() end)
    for _ = 1, 4 do try(counter) end
    try(coroutine.running) try(coroutine.wrap, 1)]], 20)
end)

t.case("sorting keeps equal items in order, and survives a senseless comparison", function()
  t.world([[
    local list = {}
    for index = 1, 100 do list[index] = { key = index % 3, index = index } end
    table.sort(list, function(a, b) return a.key < b.key end)
    for at = 2, 100 do assert(list[at - 1].key < list[at].key or list[at - 1].index < list[at].index) end
    table.sort(list, function() return true end)
    assert(#list == 100)]])
end)

local function first_random(options, packs)
  local world = t.world(nil, options)
  for name, source in pairs(packs or {}) do assert(world:mount(t.script(source, name))) end
  return select(2, world:mount(t.script("error(math.random() .. tostring({}), 0)"))):match(": ([^ ]*table: .*)$")
end

t.case("math.random and tostring depend on the world's seed and on nothing of another pack's", function()
  t.contains(first_random(), "table: #1")
  t.equal(first_random(nil, { other = "math.randomseed(5) math.random() tostring({})" }), first_random())
  t.truthy(first_random({ seed = 2 }) ~= first_random())
end)

t.case("math.random is uniform in each of its forms, and randomseed repeats it", function()
  t.world([[
    local counts, sum, previous, product = { 0, 0, 0, 0, 0, 0 }, 0, 0, 0
    for _ = 1, 60000 do
      local face, unit, offset = math.random(6), math.random(), math.random(-1, 1)
      counts[face], sum = counts[face] + 1, sum + unit + offset
      product, previous = product + previous * (unit - 0.5), unit - 0.5
      assert(unit >= 0 and unit < 1 and math.abs(offset) <= 1)
    end
    for face = 1, 6 do assert(math.abs(counts[face] - 10000) < 400) end -- 4.4 standard deviations
    assert(math.abs(sum / 60000 - 0.5) < 0.015 and math.abs(product / 60000) < 0.0015)
    local function from(seed) math.randomseed(seed) return math.random() end
    assert(from(1) == from(1) and from(1) ~= from(2))]], s.LARGE)
end)

t.run(...)
