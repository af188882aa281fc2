-- What settings files mean: each sample against its family's formulas, keys that override, textures and import.
local only = require("fx_helpers").only
local helpers = require("settings_helpers")
local t = require("harness")

local COURSE_COLORS = { { 1, 0.6, 0.1, 0.4 }, { 1, 0.9, 0.3, 1 } }
local XNA_COLORS = { { 1, 0x99 / 255, 0x1A / 255, 0x66 / 255 }, { 1, 0xE6 / 255, 0x4D / 255, 1 } }

-- What the files say. All have the same gravity, speeds, spins and sizes.
local SAYS = {
  course_20 = { D = 1.5, R = 0.5, S = 0.25, E = -0.5 },
  course_20_misnamed_duration = { D = 1.5, R = 0.5, S = 0.25, E = -0.5 },
  course_21 = { D = 2, R = 0.75, S = 0.5, E = 2 },
  course_22 = { D = 2, R = 0.75, S = 0.5, E = 2, amount = 2.5 },
  xna = { D = 1.5, R = 0.5, S = 0, E = 0.5, xna = true },
}
local G = { x = 0.5, y = -2, z = 0 }

local function lerp(a, b, r) return a + (b - a) * r end

---Works a particle's random numbers back from its birth values, notes them in `draws`, and checks the rest by them.
local function check_particle(p, says, seconds, draws)
  local v, colors = p.base_velocity, says.xna and XNA_COLORS or COURSE_COLORS
  local x, y, z = v.x - says.S, v.y - says.S, v.z - says.S
  local up, across = z, y
  if says.xna then up, across = y, z end
  local r = {
    age = (says.D / p.lifetime - 1) / says.R,
    size = (p.base_size.x - 0.5) / 0.5,
    spin = (p.base_rotation_rate + 2) / 4,
    color = (p.base_color.a - 0.4) / 0.6,
    horizontal = (math.sqrt(x * x + across * across) - 3.5) / (0.5 - 3.5),
    vertical = (up - 1) / 3,
    bearing = math.atan2(across, x) / (2 * math.pi) + 0.5,
  }
  for name, value in pairs(r) do
    draws[name] = draws[name] or {}
    table.insert(draws[name], value)
  end

  local age = seconds * (1 + r.age * says.R)
  local n = age / says.D
  local travel = says.D * (says.xna and n + (says.E - 1) * n * n / 2 or n * (1 + says.E) / 2)
  for axis, pull in pairs(G) do t.near(p.position[axis], v[axis] * travel + pull * age * n, 1e-3, axis) end
  t.near(p.size.x, lerp(lerp(0.5, 1, r.size), lerp(3, 6, r.size), n), 1e-3, "size")
  t.near(p.rotation, lerp(-2, 2, r.spin) * age, 1e-3, "angle")
  local color = {}
  for c = 1, 4 do color[c] = lerp(colors[1][c], colors[2][c], r.color) * (says.amount and n * says.amount or 1) end
  if not says.amount then color[4] = color[4] * 6.7 * n * (1 - n) ^ 2 end
  t.near(p.color, color, 1e-3, "colour")
end

local function play_with(sample, keys)
  t.file("Fire.xml", helpers.sample(sample))
  local world = t.world(('fx.effect { name = "e", emitters = { fx.ring_emitter { settings = "Fire.xml", %s } } }')
    :format(keys))
  return world, assert(world:play("e", { keep = true }))
end

for name, says in pairs(SAYS) do
  t.case(name .. " follows its formulas, with uniform draws", function()
    local world, effect = play_with(name, "rate = 0, max = 1000, total = 0")
    assert(effect:emit(nil, { count = 1000 }))
    t.advance(world, 0.75)
    local draws = {}
    for _, p in ipairs(effect:particles()) do check_particle(p, says, 0.75, draws) end
    for draw, list in pairs(draws) do
      table.sort(list)
      t.near({ list[1], list[1000] }, { 0, 1 }, 0.01, draw)
      t.near(list[500], 0.5, 0.06, draw)
    end
    t.equal(effect:count(), 1000)
  end)

  t.case(name .. " imports as Lua with the same hash", function()
    local path = t.file("Fire.xml", helpers.sample(name))
    local hashes = {}
    for index, mounted in ipairs({ path, t.file("Fire.lua", assert(t.world():import_settings(path))) }) do
      local world = t.world()
      assert(world:mount(mounted))
      local effect = assert(world:play("Fire:Fire"))
      for step = 1, 80 do
        assert(effect:move({ step, 0, 0 }))
        assert(world:step(0.1))
      end
      t.truthy(effect:count() > 0)
      hashes[index] = { world:hash(), world:stats().spawned }
    end
    t.equal(hashes[2], hashes[1])
  end)
end

t.case("the course spawns every 60 ms, and XNA its maximum in a duration", function()
  for name, births in pairs({ course_20 = 200, course_22 = 200, xna = 4000 }) do
    local world = helpers.play(helpers.sample(name))
    t.advance(world, 12)
    t.equal(world:stats().spawned + world:stats().dropped, births, name)
  end
end)

t.case("XNA's rate follows the script's lifetime, and the course's does not", function()
  for name, births in pairs({ xna = 500 * 12 / 6, course_20 = 200 }) do
    local world = play_with(name, "lifetime = 6")
    t.advance(world, 12)
    t.equal(world:stats().spawned + world:stats().dropped, births, name)
    t.between(world:stats().dropped, 0, 2)
  end
end)

t.case("without Loop it stops for good after MaxParticles - 1, however they are born", function()
  for _, keys in ipairs({ "", "rate = 60", "rate = 7777", "rate = fx.range(50, 90)", "bursts = { { count = 70 } }" }) do
    local world, effect = play_with("course_21", keys)
    assert(effect:emit(nil, { count = 10 }))
    t.advance(world, 12)
    t.equal({ world:stats().spawned, effect:alive() }, { 119, false }, keys)
  end
  for keys, births in pairs({ ["loop = true"] = 200, ["total = 0"] = 200, ["total = 7"] = 7 }) do
    local world = play_with("course_21", keys)
    t.advance(world, 12)
    t.equal(world:stats().spawned, births, keys)
  end
  t.contains(t.world():import_settings(t.file("Fire.xml", helpers.sample("course_21"))), "total = 119,")
end)

t.case("XNA inherits the emitter's velocity by its sensitivity, and the course does not", function()
  for name, inherited in pairs({ xna = 1000, course_20 = 0 }) do
    local world, effect = helpers.play(helpers.sample(name))
    assert(effect:move({ 400, 0, 0 }))
    assert(world:step(0.1))
    t.near(effect:particles()[1].base_velocity.x, inherited, 3.75, name)
  end
end)

t.case("keys override the file, which gives the rest", function()
  local world, effect = play_with("course_20", [[rate = 0, max = 5, lifetime = 4, lifetime_randomness = 0,
    velocity = { 1, 0, 0 }, motion = "xna", color = "#f00", start_size = 0, shape = fx.box { size = 0, center = 1 }]])
  assert(effect:emit(nil, { count = 9 }))
  t.advance(world, 1)
  t.equal(effect:count(), 5)
  local p, n = effect:particles()[1], 0.25
  t.near(p.position, { 1 + 4 * (n + (-0.5 - 1) * n * n / 2) + 0.5 / 1.5, 1 - 2 / 1.5, 1 }, 1e-4)
  t.near(p.base_color, { 1, 0, 0, 1 })
  t.between(p.size.x, 3 * n, 6 * n)
end)

t.case("blend states of both families", function()
  for state, blend in pairs({
    ["0"] = "opaque", ["1"] = "additive", ["2"] = "alpha",
    Opaque = "opaque", Additive = "additive", NonPremultiplied = "alpha", AlphaBlend = "premultiplied",
  }) do
    local text = helpers.with(#state == 1 and "course_20" or "xna", "BlendState",
      ("<BlendState>%s</BlendState>"):format(state))
    t.contains(t.world():import_settings(t.file("Fire.xml", text)), ('blend = "%s"'):format(blend))
  end
end)

---Mounts a pack whose settings file, in a folder, names a texture. Returns the warnings and the file's import.
local function with_texture(name)
  local xml = helpers.with("course_20", "TextureFile", ("<TextureFile>%s</TextureFile>"):format(name))
  t.file("secret.tga", helpers.IMAGE)
  local pack = t.pack("mod", {
    ["init.lua"] = [[local fx = require("tephra")
      local function fire() return fx.ring_emitter { settings = "fx/Fire.xml" } end
      fx.effect { name = "e", emitters = { fire(), fire() } }]],
    ["fx/Fire.xml"] = xml, ["fx/puff.tga"] = helpers.IMAGE, ["fx/art/glow.tga"] = helpers.IMAGE,
    ["fx/smoke.dds"] = "DDS ", ["fx/broken.png"] = "no image",
  })
  local world = t.world()
  assert(world:mount(pack))
  return world:warnings(), assert(t.world():import_settings(pack .. "/fx/Fire.xml"))
end

t.case("a texture is found beside the file, with or without its ending", function()
  for name, path in pairs({ puff = "puff.tga", ["puff.tga"] = "puff.tga", ["art\\glow"] = "art/glow.tga" }) do
    local warnings, script = with_texture(name)
    t.equal(warnings, {}, name)
    t.contains(script, ('texture = "%s"'):format(path))
  end
  for _, name in ipairs({ "C:\\Game\\Textures\\puff.tga", "puff.dds" }) do
    t.contains(only((with_texture(name))), 'so "fx/puff.tga" is drawn')
  end
end)

t.case("a texture that cannot be used is one warning, and its import loads", function()
  for name, cause in pairs({
    none = "is missing", ["smoke.dds"] = "is a DDS file", ["broken.png"] = "cannot be loaded",
    ["D:\\Art\\none.png"] = "is missing", ["../../secret.tga"] = "is missing",
  }) do
    local warnings, script = with_texture(name)
    t.contains(only(warnings), "Fire.xml:4: ")
    t.contains(warnings[1], cause)
    assert(t.world():mount(t.file("mod/fx/Fire.lua", script)))
  end
end)

t.case("text from a file and its name stays text in an import", function()
  for _, name in ipairs({ '" } error("ran") --', "a&#10;error('ran')&#13;error('ran')", "]] error('ran') %s \\" }) do
    local _, script = with_texture(name)
    t.contains(script, "error(")
    assert(t.world():mount(t.file("Fire.lua", script)))
  end
  local name = "it's ]] 100%s \195\169\194\160--"
  t.file(name .. ".tga", helpers.IMAGE)
  local xml = helpers.with("xna", "TextureName", "<TextureName>it's ]] 100%s \195\169&#160;--</TextureName>")
  local path, world = t.file(name .. ".xml", xml), t.world()
  assert(world:mount(t.file("Saved.lua", assert(world:import_settings(path)))))
  assert(world:mount(path))
  assert(world:play("Saved:" .. name))
  assert(world:play(name .. ":" .. name))
end)

if require("system").windows then
  t.case("a drive is no part of a lone file's name", function()
    local ffi = require("ffi")
    ffi.cdef("int _chdir(const char *); char *_getcwd(char *, int);")
    local before, path = ffi.new("char[1024]"), t.file("Fire.xml", helpers.sample("xna"))
    t.file("puff.tga", helpers.IMAGE)
    assert(ffi.C._getcwd(before, 1024) ~= nil and ffi.C._chdir(t.path("")) == 0)
    local world = t.world()
    local mounted, fault = world:mount(path:sub(1, 2) .. "Fire.xml")
    ffi.C._chdir(before)
    assert(mounted, fault)
    assert(world:play("Fire:Fire"))
    t.equal(world:warnings(), {})
  end)
end

t.run(...)
