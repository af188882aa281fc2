-- One shot of a rifle, along -Z. Play it at the muzzle, with the gun's rotation. The flame follows the gun.
local fx = require("tephra")
local kit = require("kit")

local AHEAD = { 0, 0, -1 }
local BURN = fx.curve { { 0, { 7, 4, 1.5, 1 } }, { 0.5, { 4, 1.3, 0.25, 0.9 } }, { 1, { 1.5, 0.2, 0.02, 0 } } }

---Tongues of flame that are rooted at the muzzle. They barely move: their velocity only aims them.
---@param name string
---@param count integer
---@param aim table
---@param size any
local function tongues(name, count, aim, size)
  return kit.burst(count, {
    name = name,
    space = "local",
    modules = { fx.lifetime(fx.range(0.06, 0.09)), aim, fx.size(size), kit.swell(0.5), fx.color_over_life(BURN) },
    render = kit.light("jet", { facing = "velocity", pivot = { 0, -0.45 } }),
  })
end

fx.effect {
  name = "muzzle_flash",
  emitters = {
    kit.burst(9, {
      name = "smoke",
      modules = {
        fx.lifetime(fx.range(0.35, 0.7)),
        fx.cone { direction = AHEAD, angle = 0.25, speed = fx.range(0.8, 6) },
        fx.size(fx.range(0.25, 0.45)),
        fx.rotation(kit.UPRIGHT),
        fx.spin(fx.range(-1, 1)),
        fx.color { 0.5, 0.5, 0.5, 0.15 },
        fx.drag(8),
        fx.gravity { 0, 1.2, 0 },
        kit.swell(0.2),
        kit.fade(0.25),
      },
      render = kit.puff(0),
    }),
    tongues("jet", 3, fx.cone { direction = AHEAD, angle = 0.06 }, fx.range({ 0.25, 0.5, 1 }, { 0.4, 0.95, 1 })),
    tongues("petals", 6, fx.spray { direction = AHEAD, along = 0.3, across = 0.5 }, { 0.13, 0.3, 1 }),
    kit.burst(1, {
      name = "flash",
      space = "local",
      modules = {
        fx.lifetime(0.06),
        fx.position { 0, 0, -0.06 },
        fx.size(0.45),
        fx.rotation(kit.ANY_ANGLE),
        fx.color_over_life(BURN),
      },
      render = kit.light("flash"),
    }),
    kit.burst(14, {
      name = "powder",
      modules = {
        fx.lifetime(fx.range(0.08, 0.22)),
        fx.cone { direction = AHEAD, angle = 0.3, speed = fx.range(4, 11) },
        fx.size(0.004),
        fx.drag(7),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.015 },
    }),
  },
}
