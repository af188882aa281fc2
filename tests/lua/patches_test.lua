local m = require("mod_helpers")
local only = require("fx_helpers").only
local t = require("harness")

local FIRE = m.effect("fire", 4, 'fx.size(2), fx.drag(1), fx.drag(2), fx.color_over_life("#f00")',
  'render = fx.sprite { texture = "flame.tga" }')

local function base(source)
  return m.pack("base", source or FIRE, nil, { ["flame.tga"] = m.image(10) })
end

local function mod(body, files, name)
  return m.pack(name or "mod", ('fx.patch("base:fire", function(def)\n%s\nend)'):format(body), '"base"', files)
end

local function first_particle(world)
  local effect = assert(world:play("base:fire"))
  t.advance(world, 0.5, 4)
  return effect:particles()[1]
end

t.case("a patch edits emitters by name and modules by label", function()
  local world = m.mounted({ base(), mod([[
    def.emitters.flame.rate = 12
    def.emitters.flame.modules.color_over_life.value = "#00f"
    local modules = def.emitters[1].modules
    assert(#modules == 4 and modules.drag_2 == modules[3] and modules.drag_2.value == 2 and modules.none == nil)
    for key in pairs(modules) do assert(type(key) == "number") end]]) })
  t.equal(m.rate(world, "fire"), 12)
  t.near(first_particle(world).color, { 0, 0, 1, 1 })
  t.equal(world:patches(),
    { { kind = "effect", target = "base:fire", pack = "mod", source = t.path("mod/init.lua:1") } })
end)

t.case("a patch adds, replaces and removes by name, and labels stay with their modules", function()
  local world = m.mounted({ base(), mod([[
    local modules = def.emitters.flame.modules
    table.insert(modules, 1, fx.drag(7))
    assert(modules.drag.value == 1 and modules.drag_3.value == 7)
    modules.size = fx.size(5)
    modules.color_over_life = nil
    modules.mark = fx.module { name = "m", payload = "float x;", spawn = function(_, own) own.x = 3 end } {}
    def.emitters.smoke = fx.emitter { rate = 8 }]]) })
  local particle = first_particle(world)
  t.equal({ particle.size.x, particle.color.g, particle.payloads.mark.x }, { 5, 1, 3 })
  local effect = world:play("fire")
  t.advance(world, 1, 4)
  t.equal(effect:count("smoke"), 8)
end)

t.case("an emitter that is copied under another name is its own, and answers to labels", function()
  local world = m.mounted({ base(), mod([[
    def.emitters.twin = def.emitters.flame
    def.emitters.twin.modules.size.value = 7]]) })
  local effect = world:play("fire")
  t.advance(world, 1, 4)
  t.equal({ effect:particles("flame")[1].size.x, effect:particles("twin")[1].size.x }, { 2, 7 })
end)

t.case("a patch that never ends, or buries the library in work, costs only its own pack", function()
  for _, body in ipairs({
    "while true do end",
    "local list = def.emitters.flame.modules for i = 5, 1e5 do list[i] = list[2] end repeat until list.x",
  }) do
    local world = t.world(nil, { script_budget = 1e6 })
    t.contains(t.fails("mod/init.lua:2:", world:mount({ base(), mod(body) })), "budget")
    t.equal({ m.order(world), m.rate(world, "fire") }, { "base", 4 })
  end
end)

t.case("patch_all visits every effect, and only those that it changes are listed", function()
  local world = m.mounted({ base(), m.pack("z", m.effect("rain", 8) .. m.effect("snow", 4)), m.pack("a", [[
    fx.patch_all("effect", function(def, name)
      if name ~= "z:snow" then def.emitters[1].rate = def.emitters[1].rate * 2 end
    end)]]) })
  t.equal({ m.rate(world, "base:fire"), m.rate(world, "z:rain"), m.rate(world, "z:snow"), #world:patches() },
    { 8, 16, 4, 2 })
  t.fails('has no kind "effects" (did you mean "effect"?)', world:mount(t.script('fx.patch_all("effects", print)')))
end)

t.case("a path that a patch sets is the patching pack's, and one that it leaves or moves is not", function()
  for body, red in pairs({
    ['def.emitters.flame.render.texture = "flame.tga"'] = 20,
    ['def.emitters.flame.render = fx.sprite { texture = "flame.tga" }'] = 20,
    ['def.emitters.flame.render.blend = "additive"'] = 10,
    ["def.emitters.flame.render = fx.sprite { texture = def.emitters.flame.render.texture }"] = 10,
  }) do
    local later = mod("def.emitters.flame.max = 99", { ["flame.tga"] = m.image(30) }, "z")
    local world = m.mounted({ base(), mod(body, { ["flame.tga"] = m.image(20) }), later })
    first_particle(world)
    t.equal(m.drawn_image(world), red, body)
  end
end)

t.case("only a dependency's assets can be named", function()
  local source = m.effect("e", 4, "", 'render = fx.sprite { texture = "base:flame.tga" }')
  m.mounted({ base(), m.pack("mod", source, '"base"') })
  t.fails("outside the pack", t.world():mount({ base(), m.pack("mod", source) }))
end)

t.case("a hook that a patch adds plays its own pack's effects, and may call the one that it replaces", function()
  local spark = 'fx.effect { name = "spark", emitters = { fx.emitter { bursts = { { count = %d } } } } }'
  local world = m.mounted({
    base(spark:format(1) .. 'fx.effect { name = "fire", on_start = function() fx.play("spark") end }'),
    m.pack("mod", spark:format(10) .. [[fx.patch("base:fire", function(def)
      local before = def.on_start
      def.on_start = function(effect) before(effect) fx.play("spark") end
    end)]], '"base"'),
  })
  world:play("fire")
  world:step(0.1)
  t.equal(world:stats().particles, 11)
end)

t.case("an untrusted patch reaches none of a trusted pack's tables, and stays untrusted", function()
  local world = t.world()
  assert(world:mount(base([[
    local shared = { 1, 2, 3, secret = nil }
    local raw = fx.module { name = "raw", params = { way = shared }, update_block = function() end }
    fx.effect { name = "fire", params = { way = shared }, emitters = { fx.emitter { name = "flame", rate = 4,
      modules = { fx.velocity(shared), raw {} } } },
      on_start = function(effect) effect:alive() return io end }
    fx.effect { name = "other", emitters = { fx.emitter { rate = 4, modules = { fx.velocity(shared) } } } }]]),
    { trusted = true }))
  assert(world:mount(mod([[
    local flame, before = def.emitters.flame, def.on_start
    flame.modules.velocity.value[1], def.params.way[1] = 9, 9
    assert(not io and not getmetatable(def) and not getmetatable(flame.modules) and not flame.modules.raw.update_block)
    assert(not pcall(before, { alive = function() leaked = true end }) and not leaked)
    def.on_start = function(effect) assert(before(effect) == nil and not io) end]])))
  t.near(first_particle(world).velocity, { 9, 2, 3 })
  assert(world:unmount("mod"))
  t.near(first_particle(world).velocity, { 1, 2, 3 })
  t.fails("update_block is only for trusted packs", world:mount(mod([[
    def.emitters.flame.modules.x = fx.module { name = "x", update_block = function() end } {}]])))
end)

t.case("a patch that keeps its copy cannot change it later", function()
  local world = m.mounted({ base(), m.pack("mod", [[
    local kept
    fx.patch("base:fire", function(def) kept, def.emitters.flame.rate = def, 8 end)
    fx.effect { name = "e", on_start = function() kept.emitters.flame.rate = 100 end }]], '"base"') })
  world:play("mod:e")
  assert(world:mount(mod("def.emitters.flame.max = 999", nil, "z")))
  t.equal(m.rate(world, "fire"), 8)
end)

t.case("a bad patch names its own file and line, and skips only its pack", function()
  local world = m.mounted({ base(), mod("def.emitters.flame.rate = 8", nil, "z") })
  for body, part in pairs({
    ["\ndef.emitters.flmae.rate = 1"] = "3: attempt to index",
    ["def.emitters.flame.max = 9\ndef.emitters.flame.rtae = 1"] = '3: emitter "flame" has no setting "rtae" (did you',
    ["\ndef.emitters.flame.modules.drag.value = 'much'"] = '3: module "drag": its value must be a number',
    ["\ndef.emitters.flame.duration = -1"] = '3: emitter "flame"',
    ["\ndef.emitters.flame.render.texture = 'none.png'"] = "3: sprite: texture cannot be loaded",
    ["\ndef.emitters.x = fx.emitter {\nrtae = 1 }"] = '4: emitter "x" has no setting "rtae"',
    ["def.name = 'ice'"] = '1: patch of "base:fire": a patch cannot rename',
    ["def.params.x = def"] = '1: patch of "base:fire": the definition holds itself',
    ["fx.effect { name = 'late' }"] = "2: fx.effect cannot be used inside a patch",
  }) do
    t.fails("mod/init.lua:" .. part, world:mount(mod(body)))
    t.equal({ m.order(world), m.rate(world, "fire") }, { "base z", 8 })
  end
  t.fails('test.lua:1: patch of "base:fier": there is no such definition (did you mean "base:fire"?)',
    world:mount(t.script('fx.patch("base:fier", print)')))
end)

t.case("a patch that computes first still has its mistake's line named", function()
  t.fails("test.lua:4:", t.world():mount(t.script([[fx.effect { name = "e", emitters = { fx.emitter { rate = 1 } } }
    fx.patch("test:e", function(def)
      for _ = 1, 5000 do end
      def.emitters[1].modules = { fx.lifetime("long") }
    end)]])))
end)

t.case("mount and unmount change a playing effect, and keep its particles", function()
  local world = m.mounted(base())
  local effect = world:play("fire")
  t.equal(m.rate(world, effect), 4)
  assert(world:mount({
    mod("def.emitters.flame.rate = 12"), mod("def.emitters[1].rate = def.emitters[1].rate * 2", nil, "z"),
  }))
  t.equal(m.rate(world, effect), 24)
  os.remove(t.path("base/flame.tga"))
  assert(world:unmount("mod"))
  t.equal(m.rate(world, effect), 8)
  assert(world:unmount("z"))
  t.equal({ m.rate(world, effect), effect:count(), world:patches(), (m.drawn_image(world)) }, { 4, 40, {}, 10 })
end)

t.case("an override replaces a texture, the last in load order wins, and unmount undoes it", function()
  local function skin(name, red)
    return m.pack(name, 'fx.override("base:./flame.tga", "new.tga")', '"base"', { ["new.tga"] = m.image(red) })
  end
  local world = m.mounted({ base(), skin("y", 30), skin("x", 20) })
  first_particle(world)
  t.equal({ (m.drawn_image(world)), world:patches()[2].target, world:patches()[2].pack }, { 30, "base:flame.tga", "y" })
  assert(world:unmount("y"))
  t.equal(m.drawn_image(world), 20)
  assert(world:unmount("x"))
  t.equal(m.drawn_image(world), 10)
end)

t.case("a ring emitter's settings file can be patched round, overridden and reloaded", function()
  local file = assert(io.open(t.root .. "tests/lua/settings/xna.xml"))
  local xml = file:read("*a")
  file:close()
  local function limited(max) return (xml:gsub("<MaxParticles>%d+", "<MaxParticles>" .. max)) end
  local function capacity(world)
    local effect = world:play("fire")
    world:step(0.1)
    return effect:count()
  end
  local source = 'fx.effect { name = "fire", emitters = { fx.ring_emitter { name = "flame", settings = "a.xml" } } }'
  local world = m.mounted({ m.pack("base", source, nil, { ["a.xml"] = limited(10) }),
    mod("def.emitters.flame.rate = 1000", { ["a.xml"] = limited(99) }) })
  t.equal(capacity(world), 10)
  assert(world:mount(m.pack("skin", 'fx.override("base:a.xml", "b.xml")', '"base"', { ["b.xml"] = limited(20) })))
  t.equal(capacity(world), 20)
  t.file("skin/b.xml", limited(30))
  assert(world:reload())
  t.equal(capacity(world), 30)
end)

t.case("an override that could do nothing is refused", function()
  local world = m.mounted(base())
  for arguments, part in pairs({
    ['"flame.tga", "new.tga"'] = "the path needs its pack", ['"base:flmae.tga", "new.tga"'] = "has no such file",
    ['"base:flame.tga", "none.tga"'] = 'has no file "none.tga"', ['"base:flame.tga", "init.lua"'] = "init.lua",
    ['"other:flame.tga", "new.tga"'] = 'must be listed under "depends"',
  }) do
    local path = m.pack("mod", ("\nfx.override(%s)"):format(arguments), '"base"', { ["new.tga"] = m.image(1) })
    t.contains(t.fails("mod/init.lua:2: fx.override of", world:mount(path)), part)
  end
  t.contains(only(world:pack_errors()), "fx.override")
end)

t.run(...)
