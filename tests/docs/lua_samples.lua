-- Samples in Lua, and the files that packs read: each is mounted, and all that it defines is played.
local host = require("tephra.host")
local desk = require("desk")
local tools = require("tools")
local t = require("harness")

local samples = {}

local function in_effect(emitters)
  return 'fx.effect { name = "sample", params = { target = fx.point { 4, 1, 0 } }, emitters = { ' .. emitters .. " } }"
end
local function in_emitter(keys) return in_effect("fx.emitter { rate = 60, " .. keys .. " }") end
local function in_stack(modules) return in_emitter("modules = { fx.lifetime(1), " .. modules .. " }") end
local function in_module(keys)
  return in_stack('fx.module { name = "sample", payload = "float phase;", params = { target = { 0, 1, 0 } }, '
    .. keys .. ' } { target = fx.param("target") }')
end

---What goes round a fragment, by the word on its fence.
samples.WRAPPERS = {
  emitters = in_effect,
  emitter = in_emitter,
  modules = in_stack,
  module = in_module,
  update = function(body) return in_module("update = function(p, own, ctx) " .. body .. " end") end,
  destructible = function(keys)
    return 'fx.destructible { name = "sample", mesh = fx.box_mesh { 1, 1, 1 }, ' .. keys .. " }"
  end,
}

-- Mounts `paths`, and the starter pack if `text` names it.
local function world_with(paths, text, trusted)
  local world = t.world(nil, { deterministic = true, debris_loading = "wait" })
  if text:find("starter") then table.insert(paths, tools.starter) end
  assert(world:mount(paths, { trusted = trusted }))
  return world
end

local function expect_quiet(world)
  t.equal(world:errors(), {}, "errors")
  t.equal(world:warnings(), {}, "warnings")
end

local function play_all(world)
  local patched = {}
  for _, patch in ipairs(world:patches()) do patched[patch.target] = true end
  local function each(names, fn)
    for _, name in ipairs(names) do
      if patched[name] or not name:find("^starter:") then fn(name) end
    end
  end
  world:collider { shape = "plane" }
  each(world:effects(), function(name)
    local before = world:stats().spawned
    local effect = assert(world:play(name, { position = { 0, 1, 0 } }))
    t.advance(world, 2, 15)
    t.truthy(world:stats().spawned > before, name .. " makes particles")
    effect:stop()
  end)
  each(world:destructibles(), function(name)
    assert(world:check_destructible(name))
    local object = assert(world:place(name, { position = { 0, 1, 0 } }))
    assert(object:damage(1e6) and world:debris(name, {}) and world:step(0.1))
    t.equal(object:state(), "broken", name)
    object:remove()
  end)
  each(world:scenes(), function(name)
    assert(world:load_scene(name) and world:source {} and world:wait_for_assets())
  end)
  assert(world:step(0.1))
  expect_quiet(world)
end

-- A sample with no file of its own becomes a pack that requires `fx` for it, on the same line.
function samples.pack(sample)
  local text, path = sample.text, sample.words.file
  if path then
    path = path:gsub("/init%.lua$", "")
    desk.supply(text, path ~= sample.words.file and path or nil)
  else
    for word, wrap in pairs(samples.WRAPPERS) do
      if sample.words[word] then text = wrap(text) end
    end
    path = "line" .. sample.line
    t.file(path .. "/init.lua", 'local fx = require("tephra"); ' .. text)
    t.file(path .. "/pack.json", '{ "name": "sample", "depends": ["? starter"] }')
    desk.supply(text, path)
  end
  play_all(world_with({ path }, text, sample.words.trusted))
end

---It has `host`, and a `world` with its `mount=` or else the starter pack. "--> text" must be among what it prints.
function samples.host(sample)
  local printed, mount = {}, sample.words.mount
  desk.supply(sample.text .. (mount or ""))
  local globals = { host = host }
  if not sample.text:find("local world") then
    globals.world = world_with({ mount }, mount and t.read(mount) or "starter")
  end
  function globals.print(...)
    local words = { ... }
    for index = 1, select("#", ...) do words[index] = tostring(words[index]) end
    table.insert(printed, table.concat(words, " "))
  end
  setmetatable(globals, { __index = function(_, name) return _G[name] or error(name .. " is not defined", 2) end })
  setfenv(assert(loadstring(sample.text, "=sample")), globals)()
  for expected in sample.text:gmatch("%-%-> ([^\n]+)") do
    t.contains("\n" .. table.concat(printed, "\n") .. "\n", "\n" .. expected:gsub("%s+", " ") .. "\n")
  end
  if rawget(globals, "world") then expect_quiet(globals.world) end
end

function samples.manifest(sample)
  expect_quiet(world_with({ t.pack("line" .. sample.line, { ["pack.json"] = sample.text, ["init.lua"] = "--" }) },
    sample.text))
end

function samples.settings(sample)
  desk.supply(sample.text)
  play_all(world_with({ t.file("Sample.xml", sample.text) }, ""))
end

return samples
