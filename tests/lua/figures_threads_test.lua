-- The Lua forms of ribbons, trails, beams and mesh particles.
local t = require("harness")
local host = require("tephra.host")

local function effect(render, modules, count)
  return ([[fx.effect { name = "e", emitters = { fx.emitter { max = 20000, bursts = { { count = %d } },
    modules = { %s },
    render = %s } } }]]):format(count or 1, modules or "", render)
end

local function refused(source)
  local world = host.world {}
  local mounted, message = world:mount(t.script(source))
  world:destroy()
  t.equal(mounted, nil)
  return message
end

t.case("a fault names its line and its cause", function()
  for _, fault in ipairs({
    { "fx.ribbon { widht = 1 }", 'did you mean "width"' },
    { "fx.ribbon { to = fx.range({ 0, 0, 0 }, { 1, 1, 1 }) }", "an edge of its ribbon" },
    { "fx.trail { segments = 65 }", "1 to 64" },
    { "fx.trail { seconds = 0 }", '"seconds" of trail' },
    { "fx.trail { width = -1 }", "width" },
    { "fx.trail { sprite = fx.ribbon {} }", "sprite" },
    { "fx.beam {}", "to" },
    { 'fx.beam { to = "partcle" }', '"particle"' },
    { 'fx.mesh { mesh = "none.glb" }', "none.glb" },
    { "fx.mesh { mesh = fx.box_mesh { 1, 1, 1 }, parts = 3 }", "fx.voronoi" },
  }) do
    local message = refused(effect(fault[1]))
    t.contains(message, "test.lua:3:", fault[1])
    t.contains(message, fault[2], fault[1])
  end
  t.contains(refused(effect("fx.beam { to = { 1, 0, 0 }, segments = 256 }")), "at most 4096")
  t.contains(refused('fx.effect { name = "e", emitters = { fx.ring_emitter { render = fx.trail {} } } }'),
    "needs an ordinary fx.emitter")
end)

t.case("a module reads and writes a particle's orientation", function()
  local world = t.world([[
    local steer = fx.module { name = "steer", uses = { "orientation" }, payload = "float seen;",
      spawn = function(_, _, ctx) ctx.payloads.orientation.rotation = { 0, math.sin(0.1), 0, math.cos(0.1) } end,
      update = function(_, own, ctx)
        own.seen = ctx.payloads.orientation.rotation.y
        ctx.payloads.orientation.spin = { 0, 2, 0 }
      end }
  ]] .. effect("fx.mesh { mesh = fx.box_mesh { 1, 1, 1 } }", "fx.orientation { random = true }, steer {}"))
  local playing = assert(world:play("e"))
  t.advance(world, 1, 10)
  local payloads = playing:particles()[1].payloads
  t.near(payloads.orientation.rotation.y, math.sin((0.2 + 2 * 0.9) / 2)) -- the spin starts with the second step
  t.near(payloads.steer.seen, payloads.orientation.rotation.y)
end)

t.case("a saved mesh takes the place of the old one under live particles", function()
  local triangle = "v 0 0 0\nv %d 0 0\nv 0 0 1\nf 1 2 3\n"
  local world = host.world {}
  assert(world:mount(t.pack("rocks", {
    ["init.lua"] = 'local fx = require("tephra") ' .. effect('fx.mesh { mesh = "rock.obj" }'),
    ["rock.obj"] = triangle:format(1),
  })))
  local playing = assert(world:play("e"))
  assert(world:wait_for_assets())
  world:step(0.1)
  t.near(playing:bounds().max.x, math.sqrt(2))
  t.file("rocks/rock.obj", triangle:format(10))
  assert(world:reload())
  assert(world:wait_for_assets())
  world:step(0.1)
  t.equal(playing:count(), 1)
  t.near(playing:bounds().max.x, math.sqrt(101))
  world:destroy()
end)

t.case("a beam can start at its particle", function()
  local world = t.world(effect('fx.beam { from = "particle", to = { 0, 9, 0 }, width = 0 }', "fx.velocity { 0, 4, 0 }"))
  local playing = assert(world:play("e"))
  t.advance(world, 1)
  t.near({ playing:bounds().min.y, playing:bounds().max.y }, { 4, 9 }, 1e-4)
end)

t.case("trails and edges are the same for any number of threads, and in a long step", function()
  for _, render in ipairs({ "fx.trail { segments = 3 }", "fx.ribbon { to = { 0, 1, 0 } }" }) do
    local hashes = {}
    for index, threads in ipairs({ 1, 4 }) do
      local source = effect(render, "fx.lifetime(fx.range(0.1, 0.9)), fx.cone {}", 18000)
      local world = t.world(source, { seed = 1, threads = threads })
      local playing = assert(world:play("e"))
      playing:move({ 1, 0, 0 }, { yaw = 1 })
      t.advance(world, 0.2, 20)
      world:step(0.3)
      t.between(playing:count(), 8000, 10000)
      hashes[index] = world:hash()
    end
    t.equal(hashes[1], hashes[2], render)
  end
end)

t.run(...)
