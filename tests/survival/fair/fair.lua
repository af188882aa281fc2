-- A little of every system. Each edition changes something that a reload must carry over.
local fx = require("tephra")
local edition = require("edition")

local FADE = fx.color_over_life(fx.curve { { 0, "#fff" }, { 1, "#f800" } })
local RATE, LIFE = fx.param("rate"), fx.lifetime(fx.range(0.1, 0.4))

local function effect(name, emitters, keys)
  keys = keys or {}
  keys.name, keys.emitters, keys.params = name, emitters, { rate = 30, target = fx.point { 2, 1, 0 } }
  emitters[1].name = "first"
  for index, emitter in ipairs(emitters) do
    emitter.max = emitter.max or 40 + 30 * edition
    emitters[index] = (emitter.modules and fx.emitter or fx.ring_emitter)(emitter)
  end
  fx.effect(keys)
end

local sway = fx.module {
  name = "sway",
  payload = edition % 2 == 0 and "float phase;" or "vec3 home; float phase;",
  spawn = function(_, own, ctx)
    own.phase = ctx.random()
    ctx.emit("born")
  end,
  update = function(p, own, ctx) p.velocity.x = math.sin(ctx.time + own.phase) end,
}

effect("puff", { { bursts = { { count = 5 } }, modules = { LIFE, fx.mesh_surface { mesh = "fin.gltf" } } } })

effect("snow", { {
  rate = RATE, prewarm = 0.1, lods = { { distance = 30, rate = 0.5, disable = { "sway" } } },
  modules = { LIFE, fx.sphere { radius = 1 }, sway {}, fx.curl_noise {}, FADE },
  render = fx.sprite { texture = "dot.tga", flipbook = { columns = 2 } },
} }, { on_finish = function() fx.play("puff") end })

effect("rain", {
  { rate = RATE, lifetime = 0.3 + edition / 10, gravity = { 0, -9, 0 } },
  { rate = 20, settings = "spray.xml" },
})

effect("rocket", {
  {
    rate = RATE, per_meter = 2,
    modules = { LIFE, fx.cone { angle = 3, speed = 6 }, fx.collide {}, fx.attractor { center = fx.param("target") } },
    triggers = { { on = "death", emit = "stars", count = 2, event = "bang" }, { on = "collision", emit = "ash" } },
    render = fx.trail { segments = 3 + edition, sprite = true },
  },
  { name = "stars", space = "local", modules = { LIFE, fx.drag(1) }, render = fx.sprite { facing = "velocity" } },
  { name = "ash", lifetime = 0.2 },
}, { duration = 0.5, loop = edition ~= 1, events = { { time = 0.05, name = "lit" } } })

effect("figures", {
  { rate = RATE, modules = { LIFE }, render = edition == 2 and fx.sprite {} or fx.ribbon {} },
  { rate = 20, modules = { LIFE }, render = fx.beam { to = fx.param("target"), jitter = 0.2, segments = 4 } },
  { rate = 20, modules = { LIFE, fx.orientation { random = true } },
    render = fx.mesh { mesh = "row.obj", parts = true } },
})

fx.destructible {
  name = "crate", mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = 3 + edition % 2 },
  health = 50, lifespan = 0.6, effects = { { effect = "rain", count = 1, duration = 0.3 } },
  on_break = function(object, hit)
    fx.play("puff", { position = hit.point })
    fx.debris("shard", { position = hit.point })
    fx.radial_damage { origin = object.position, radius = 2, amount = 20 }
  end,
}

fx.destructible {
  name = "wall", fragments = "row.obj", health = 200 + edition, lifespan = edition == 3 and math.huge or 1,
  partial = { radius = 1, support = true }, fragment = { health = 5, only_on_full_destruction = false },
  overrides = { Base = { ignore_damage = true } },
  on_detach = function(object) fx.radial_impulse { origin = object.position, radius = 3, strength = 2 } end,
}

fx.destructible { name = "shard", mesh = fx.box_mesh { 1, 0.2, 0.2 }, fragments = fx.voronoi { pieces = 2 },
  lifespan = 0.3 }

fx.policy { fragment_damage = function(amount) return amount * 2 end }

fx.scene { name = "stall", actors = {
  { name = "box", destructible = "crate", position = { 0, 0.5, 0 } },
  { name = "lamp", effect = "rain", references = { "box" } },
} }

fx.scene {
  name = "town", grids = { main = { cell_size = 4, range = 5 + edition } }, layers = { night = "unloaded" },
  actors = {
    { name = "gate", destructible = edition == 3 and "crate" or "wall", position = { 3, 0, 0 } },
    { name = "sky", effect = "snow", always_loaded = true, disabled = edition == 2 },
    { name = "torch", effect = "rocket", layers = { "night" }, params = { rate = 10 }, references = { "absent" } },
    { name = "near", scene = "stall", position = { -3, 0, edition } },
    { name = "far", scene = "stall", position = { 12, 0, 0 }, overrides = { lamp = { effect = "figures" } } },
  },
}
