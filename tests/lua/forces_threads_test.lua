local h = require("fx_helpers")
local t = require("harness")

t.case("forces, shapes and collision give one hash for any number of threads", function()
  local hashes = {}
  for index, threads in ipairs({ 1, 3 }) do
    local world = t.world(h.effect([[fx.mesh_surface { mesh = fx.box_mesh { 4, 1, 4 }, center = { 0, 0.6, 0 },
      speed = 2 },
      fx.lifetime(fx.range(0.1, 1)), fx.gravity(), fx.curl_noise { octaves = 2 }, fx.wind { gust = 1 }, fx.vortex {},
      fx.orbit {}, fx.attractor { kill_radius = 0.2 }, fx.speed_limit(9), fx.kill_box { size = 4.2, outside = true },
      fx.collide {}]], "bursts = { { count = 17000 } }, rate = 40000, max = 30000"), { threads = threads })
    world:collider({ shape = "plane" })
    world:collider({ shape = "sphere", position = { 1, 1, 1 } })
    local effect = assert(world:play("e"))
    t.advance(world, 0.1)
    t.between(effect:count(), 9000, 30000)
    hashes[index] = world:hash()
  end
  t.equal(hashes[2], hashes[1])
end)

t.run(...)
