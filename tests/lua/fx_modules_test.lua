local h = require("fx_helpers")
local host = require("tephra.host")
local t = require("harness")

local function fault(body, fields)
  local world = h.play_module(("%s\nupdate = function(p, own, ctx) %s end"):format(fields or "", body))
  world:step(1 / 60)
  return h.only(world:errors())
end

t.case("in spawn a current value sets its base too", function()
  local p = h.first([[spawn = function(p)
    p.velocity = { 1, 2, 3 }  p.size = 2  p.color = "#ff0000"  p.rotation_rate = 4  p.lifetime = 9
    p.base_size.y = p.size.y + 1
  end]])
  t.near(p.base_velocity, { 1, 2, 3 })
  t.near(p.size, { 2, 3, 2 })
  t.near(p.base_color, { 1, 0, 0, 1 })
  t.near({ p.base_rotation_rate, p.lifetime }, { 4, 9 })
end)

t.case("in update a current value lasts one step, and a base value for good", function()
  local world, effect = h.play_module([[update = function(p)
    p.velocity.x = p.velocity.x + 1
    p.base_velocity.y = p.base_velocity.y + 1
  end]])
  t.advance(world, 1, 10)
  local p = effect:particles()[1]
  t.near({ p.velocity.x, p.position.x, p.base_velocity.x, p.base_velocity.y }, { 1, 1, 0, 10 })
end)

t.case("assigning a vector copies it, and leaves the neighbours alone", function()
  local world, effect = h.play_module([[spawn = function(p) p.velocity = { p.id, 0, 0 } end,
    update = function(p) if p.id == 70 then p.size = p.velocity  p.velocity.x = 0 end end]],
    { emitter = "bursts = { { count = 200 } }" })
  t.advance(world, 0.5)
  for _, p in ipairs(effect:particles()) do t.near(p.size, p.id == 70 and { 70, 0, 0 } or { 1, 1, 1 }) end
end)

t.case("vectors take arithmetic and methods", function()
  for expression, expected in pairs({
    ["a + b"] = { 5, 7, 9 }, ["a - { 1, 1, 1 }"] = { 0, 1, 2 }, ["{ x = 1, y = 1, z = 1 } - a"] = { 0, -1, -2 },
    ["2 * a * b"] = { 8, 20, 36 }, ["b / 2"] = { 2, 2.5, 3 }, ["-a"] = { -1, -2, -3 }, ["a:cross(b)"] = { -3, 6, -3 },
    ["{ a:dot(b), b:dot(a), a:length() ^ 2 }"] = { 32, 32, 14 }, ["fx.vec3(0, 3, 4):normalized()"] = { 0, 0.6, 0.8 },
    ["fx.vec3():normalized()"] = { 0, 0, 0 }, ["fx.vec3(a)"] = { 1, 2, 3 }, ["{ b:unpack() }"] = { 4, 5, 6 },
  }) do
    local p = h.first(([[spawn = function(p)
      p.velocity = { 1, 2, 3 }
      local a, b = p.velocity, fx.vec3(4, 5, 6)
      p.velocity = %s
    end]]):format(expression))
    t.near(p.velocity, expected, 1e-5, expression)
  end
end)

t.case("every payload type keeps its value, and starts at zero", function()
  local own = h.first([[payload = "float f, unset; int32_t i; uint32_t u; vec2 two; vec3 three; vec4 four;",
    spawn = function(p, own)
      own.f, own.i, own.u = 0.5, -16777217, 4294967295
      own.two, own.three, own.four = { 1, 2 }, 3, p.color * { 0.5, 0.25, 1 }
    end,
    update = function(p, own)
      own.f = own.u / 4294967295 + own.four.g
      own.i, own.two = own.i - 1, own.two * 2
    end]]).payloads.m
  t.equal({ own.f, own.unset, own.i, own.u }, { 1.25, 0, -16777218, 4294967295 })
  t.near(own.two, { 2, 4 })
  t.near(own.three, { 3, 3, 3 })
  t.near(own.four, { 0.5, 0.25, 1, 1 })
end)

t.case("two instances have their own payloads and parameters, and a third module reads them", function()
  local world = t.world([[
    local tag = fx.module { name = "tag", params = { n = 1 }, payload = "float n;",
      spawn = function(_, own, ctx) own.n = ctx.params.n end }
    local sum = fx.module { name = "sum", uses = { "tag", "tag_2", "last" }, update = function(p, _, ctx)
      p.size = { ctx.payloads.tag.n, ctx.payloads.tag_2.n, ctx.payloads.last.n }
    end }
  ]] .. h.effect('tag(), tag { n = 2 }, sum {}, tag { n = 3 }:label("last")'))
  local effect = world:play("e")
  world:step(0.1)
  t.near(effect:particles()[1].size, { 1, 2, 3 })
end)

t.case("parameters are typed by their defaults", function()
  local p = h.first([[params = { on = false, off = false, way = { 0, 0, 0 }, tint = "#ffffff", flat = { 1, 2 } },
    spawn = function(p, _, ctx)
      local params = ctx.params
      p.velocity, p.color = params.way, params.tint
      p.size = { params.on == true and 1 or 0, params.off == false and 1 or 0, params.flat.y }
    end]], { settings = "on = true, way = { 1, 2, 3 }, tint = { 0.5, 0, 1 }" })
  t.near(p.velocity, { 1, 2, 3 })
  t.near(p.color, { 0.5, 0, 1, 1 })
  t.near(p.size, { 1, 1, 2 })
end)

t.case("a ranged parameter is drawn once for each particle", function()
  local world, effect = h.play_module([[params = { n = fx.range(2, 3) },
    spawn = function(p, _, ctx) p.size = ctx.params.n end, update = function(p, _, ctx) p.size.y = ctx.params.n end]],
    { emitter = "bursts = { { count = 100 } }" })
  t.advance(world, 0.5)
  local particles = effect:particles()
  for _, p in ipairs(particles) do
    t.between(p.size.x, 2, 3)
    t.equal(p.size.y, p.size.x)
  end
  t.truthy(particles[1].size.x ~= particles[2].size.x)
end)

t.case("a parameter follows a curve over the duration, or the game", function()
  local world, effect = h.play_module([[params = { a = 0, b = 0 },
    update = function(p, _, ctx) p.size = { ctx.params.a, ctx.params.b, 1 } end]], {
    settings = 'a = fx.curve { { 0, 0 }, { 1, 8 } }, b = fx.param("b")', params = "b = 1",
    emitter = "bursts = { { count = 1 } }, duration = 4",
  })
  effect:set("b", 5)
  t.advance(world, 1)
  t.near(effect:particles()[1].size, { 2, 5, 1 }, 0.04)
end)

t.case("positions are exact 100 km from the origin", function()
  local p = h.first([[payload = "float seen;", spawn = function(p, own, ctx)
    p.position = ctx.emitter.position + { 0.001, 0, 0 }
    own.seen = p.position.x - 100000
  end]], { play = { position = { 100000, 0, 0 } } })
  t.near({ p.position.x, p.payloads.m.seen }, { 100000.001, 0.001 }, 1e-7)
end)

t.case("a newborn sees the time and place of its birth, and its age as dt", function()
  local world, effect = h.play_module([[payload = "float time, x, speed, lived, turn;",
    spawn = function(_, own, ctx)
      own.time, own.x, own.speed = ctx.time, ctx.emitter.position.x, ctx.emitter.velocity.x
      own.turn = ctx.emitter.rotation.y
    end,
    update = function(_, own, ctx) own.lived = own.lived + ctx.dt end]], { emitter = "rate = 1000" })
  effect:move({ 2, 0, 0 }, { yaw = 0.2 })
  t.advance(world, 0.2, 5)
  t.advance(world, 0.1)
  for index = 1, 199 do
    local own = effect:particles()[index].payloads.m
    t.near({ own.x, own.speed, own.lived }, { own.time * 10, 10, 0.3 - own.time }, 1e-3)
    t.near(own.turn, math.sin(own.time / 2), 1e-3)
  end
  t.near(effect:particles()[101].payloads.m.time, 0.1, 0.0011)
end)

t.case("a killed particle goes, and later modules skip it", function()
  local world, effect = h.play_module("update = function(p) if p.id % 3 == 0 then p:kill() end end", {
    emitter = "bursts = { { count = 3000 } }, max = 3000",
    after = 'fx.module { name = "after", update = function(p) assert(p.id % 3 ~= 0) end } {}',
  })
  t.advance(world, 0.1)
  t.equal(effect:count(), 2000)
end)

t.case("only a module with update_frozen sees frozen particles", function()
  local count = 'payload = "int32_t n;", update = function(_, own) own.n = own.n + 1 end'
  local world, effect = h.play_module(count .. ", spawn = function(p) p.frozen = p.id % 2 == 1 end", {
    emitter = "bursts = { { count = 130 } }",
    after = ('fx.module { name = "thaw", update_frozen = true, %s } {}'):format(count),
  })
  t.advance(world, 0.5, 10)
  for _, p in ipairs(effect:particles()) do
    t.equal({ p.frozen, p.payloads.m.n, p.payloads.thaw.n }, { p.id % 2 == 1, p.id % 2 == 1 and 0 or 5, 5 })
  end
end)

t.case("random numbers are uniform, differ by draw and step, and repeat with the seed", function()
  local function run(threads)
    local world = t.world([[local m = fx.module { name = "m", payload = "float a, b, c, d;",
      spawn = function(_, own, ctx) own.a, own.b = ctx.random(), ctx.random(10, 20) end,
      update = function(_, own, ctx) own.c, own.d = own.d, ctx.random() end }
    ]] .. h.effect("m {}", "bursts = { { count = 20000 } }, max = 20000"), { threads = threads })
    local effect = world:play("e")
    t.advance(world, 0.05)
    return world:hash(), effect:particles()
  end
  local hash, particles = run(1)
  local mean = { 0, 0, 0, 0 }
  for _, p in ipairs(particles) do
    local own = p.payloads.m
    for i, value in ipairs({ own.a, own.a ^ 2, own.a * (own.b - 10) / 10, own.c * own.d }) do
      mean[i] = mean[i] + value / #particles
    end
  end
  t.near(mean, { 1 / 2, 1 / 3, 1 / 4, 1 / 4 }, 0.01)
  t.equal(run(3), hash)
end)

t.case("ctx.emit raises an event at its particle", function()
  local world = h.play_module([[spawn = function(p) p.position = { p.id, 0, 0 } end,
    update = function(p, _, ctx) if p.id == 1500 and ctx.time > 0.05 then ctx.emit("pop") p:kill() end end]],
    { emitter = "bursts = { { count = 2000 } }" })
  t.advance(world, 0.2)
  local events = world:events()
  t.equal({ #events, events[1].type, events[1].position.x }, { 1, "pop", 1500 })
end)

t.case("an error is reported once with its line, and stops only that emitter's spawning", function()
  local world = t.world([[
    local m = fx.module { name = "m", update = function(_, _, ctx)
      if ctx.time > 0.5 then return missing.field end
    end }
    fx.effect { name = "e", emitters = {
      fx.emitter { name = "bad", rate = 100, modules = { m {} } }, fx.emitter { name = "good", rate = 100 } } }]])
  local effect = world:play("e")
  world:play("e")
  t.advance(world, 2)
  t.contains(h.only(world:errors()), "test.lua:2: attempt to index global 'missing'")
  t.between(effect:count("bad"), 48, 53)
  t.between(effect:count("good"), 199, 201)
end)

t.case("misuse of a view names the line and the nearest field", function()
  for body, part in pairs({
    ["p.velocty.x = 1"] = 'p has no field "velocty" (did you mean "velocity"?)',
    ["own.phsae = 1"] = 'own has no field "phsae" (did you mean "phase"?)',
    ["p.rotation = ctx.params.raech"] = 'ctx.params has no field "raech" (did you mean "reach"?)',
    ["p.rotation = p.position[2]"] = 'p.position has no field 2 (did you mean "y"?)',
    ["p.id = 1"] = "p.id is read-only",
    ["ctx.params.reach = 1"] = "ctx.params.reach is read-only",
    ["ctx.emitter.position.x = 1"] = "ctx.emitter.position.x is read-only",
    ["p.position.x = nil"] = "p.position.x must be a number, not nil",
    ["p.frozen = 1"] = "p.frozen must be a boolean, not 1",
    ["p.velocity = { 1, 2 }"] = "p.velocity needs a number for z, not nil",
    ["p.velocity = p.color"] = "p.velocity must be a number or { x, y, z }, not color(1, 1, 1, 1)",
    ['p.color = "blue"'] = "p.color must be a colour",
    ["p.velocity = p.velocity + nil"] = "each side of + must be a number or { x, y, z }, not nil",
    ["p.rotation = ctx:random()"] = "ctx.random takes nothing or two numbers",
    ["return ctx.emit(1)"] = "ctx.emit takes a name",
    ["error({})"] = "error() was given a table",
    ['error("plain", 2)'] = "plain",
    ['fx.play("e")'] = "fx.play only works inside on_start",
    ["local function f() return 1 + f() end f()"] = "stack overflow",
  }) do
    t.contains(fault(body, 'payload = "float phase;", params = { reach = 1 },'), "test.lua:2: " .. part, body)
  end
end)

t.case("a view that is kept touches nothing", function()
  for _, use in ipairs({ "kept.p.life = 1", "kept.size.x = 9", "kept.kill()", "kept.random()", 'kept.emit("x")' }) do
    local world, effect = h.play_module([[spawn = function(p, _, ctx)
      kept = { p = p, size = p.size, kill = p.kill, random = ctx.random, emit = ctx.emit }
    end, update = function() ]] .. use .. " end")
    t.advance(world, 0.1)
    t.contains(h.only(world:errors()), "can only be used inside the call that was given it")
    t.equal({ effect:particles()[1].size.x, world:events() }, { 1, {} })
  end
end)

t.case("NaN and infinity from a script do not reach the draw list", function()
  local ffi, C = require("ffi"), host.C
  local world = h.play_module([[update = function(p)
    local bad = p.id % 2 == 0 and 0 / 0 or math.huge
    if p.id % 5 == 1 then p.position = bad elseif p.id % 5 == 2 then p.size = bad
    elseif p.id % 5 == 3 then p.color, p.rotation = bad, bad elseif p.id % 5 == 4 then p.life = -bad end
  end]], { emitter = "bursts = { { count = 500 } }" })
  t.advance(world, 0.1)
  local view = ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
  C.tephra_view_look_at(view, { 0, 0, 8 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  local list = C.tephra_world_draw_list(world:pointer(), view)
  t.between(list.sprite_count, 100, 500)
  local sprites = ffi.cast("const tephra_sprite *", list.vertices)
  for i = 0, list.sprite_count - 1 do
    t.between(sprites[i].position[0] + sprites[i].size[0] + sprites[i].rotation, -1e38, 1e38)
  end
end)

t.case("update_block does what the same update does", function()
  local function run(update, rate)
    local world, effect = h.play_module([[params = { rate = 1 }, payload = "vec2 pad; float phase; int32_t n;",
      uses = { "tag" }, spawn = function(p, own) own.phase = p.id  p.frozen = p.id % 97 == 5 end, ]] .. update, {
      trusted = true, emitter = "rate = 3000", settings = "rate = " .. rate,
      before = [[fx.lifetime(fx.range(0.2, 0.4)),
        fx.module { name = "tag", payload = "float half;", spawn = function(p, own) own.half = p.id / 2 end } {},]],
    })
    t.advance(world, 1)
    t.between(effect:count(), 800, 1000)
    return world:hash()
  end
  for _, rate in ipairs({ "2", "fx.range(1, 2)" }) do
    t.equal(run([[update_block = function(base, own, count, ctx)
      for i = 0, count - 1 do
        own.phase[i], own.n[i] = own.phase[i] + ctx.dt * ctx.params.rate, own.n[i] + base.id[i]
        base.velocity_x[i], base.color_g[i], own.pad_y[i] = own.phase[i], 0.5, ctx.payloads.tag.half[i]
      end
    end]], rate), run([[update = function(p, own, ctx)
      own.phase, own.n = own.phase + ctx.dt * ctx.params.rate, own.n + p.id
      p.velocity.x, p.color.g, own.pad.y = own.phase, 0.5, ctx.payloads.tag.half
    end]], rate))
  end
end)

t.case("raw positions are relative to ctx.origin, and a block can emit at an index", function()
  local world = h.play_module([[spawn = function(p) p.position.y = p.id end,
    update_block = function(base, _, count, ctx)
      for i = 0, count - 1 do
        if base.id[i] == 70 and ctx.time > 0.15 then ctx.emit("at" .. base.position_x[i] + ctx.origin.x, i) end
      end
    end]], { trusted = true, emitter = "bursts = { { count = 99 } }", play = { position = { 5000, 0, 0 } } })
  t.advance(world, 0.2, 10)
  local events = world:events()
  t.equal({ #events, events[1].type, events[1].position.y }, { 1, "at5000", 70 })
end)

t.case("update_block is refused in an untrusted pack", function()
  h.refused('test.lua:2: module "m": update_block is only for trusted packs',
    'fx.module { name = "m",\nupdate_block = function() end }')
end)

t.case("the emitter's scale is the effect's, and 1 in local space", function()
  for space, expected in pairs { world = 2.5, ["local"] = 1 } do
    local world = t.world(([[
      local note = fx.module { name = "note", payload = "float born, later;",
        spawn = function(_, own, ctx) own.born = ctx.emitter.scale end,
        update = function(_, own, ctx) own.later = ctx.emitter.scale end }
      fx.effect { name = "e", emitters = { fx.emitter { space = %q, rate = 100, modules = { note {} } } } }
    ]]):format(space))
    local effect = assert(world:play("e", { scale = 2.5 }))
    t.advance(world, 0.1)
    t.near(effect:particles()[1].payloads.note, { born = expected, later = expected })
  end
end)

t.run(...)
