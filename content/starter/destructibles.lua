-- Things to break. The crate's origin is at its centre, and the others stand on theirs.
local fx = require("tephra")
local blast = require("blast")

---@param object tephra.Object
---@param height number
local function above(object, height)
  return fx.vec3(object.position) + { 0, height, 0 }
end

---Pushes what has come loose the way that the hit went. The engine's own push is outwards from a point, which in
---something flat only presses the pieces against their neighbours.
---@param hit tephra.Hit
---@param speed number
local function push_through(hit, speed)
  local behind = fx.vec3(hit.point) + fx.vec3(hit.normal) * 0.9
  fx.radial_impulse { origin = behind, radius = 1.8, strength = 2 * speed, as_velocity = true }
end

-- Cut by hand: a part for each plank.
fx.destructible {
  name = "crate",
  mesh = "meshes/crate.obj",
  fragments = "meshes/crate_planks.obj",
  density = 550,
  impulse = { strength = 5, radius = 1.5, as_velocity = true },
  tumble = 7,
  on_damage = function(_, hit) fx.play("dust", { position = hit.point, scale = 0.35 }) end,
  on_break = function(object, hit)
    fx.play("dust", { position = object.position })
    push_through(hit, 1)
  end,
}

-- Cut when it loads. It is hollow, so each cell takes a curved piece of the wall.
fx.destructible {
  name = "vase",
  mesh = "meshes/vase.obj",
  fragments = fx.voronoi { pieces = 32, seed = 1, inside = { color = "#d9bf9e" } },
  health = 20,
  density = 2400,
  restitution = 0.25,
  impulse = { strength = 2, radius = 1, as_velocity = true },
  tumble = 10,
  on_break = function(object)
    fx.play("dust", { position = above(object, 0.35), scale = 0.5, params = { color = "#d8d4cc", chips = "#e8ecf4" } })
  end,
}

-- The frame ignores damage, so it stays when the glass has gone.
fx.destructible {
  name = "glass",
  mesh = "meshes/pane.obj",
  fragments = "meshes/pane_shards.obj",
  health = 10,
  density = 2500,
  friction = 0.35,
  impulse = { strength = 1.5, radius = 1.5, as_velocity = true },
  tumble = 9,
  overrides = { ["Frame*"] = { ignore_damage = true } },
  ending = "fade",
  on_break = function(_, hit)
    local onward = -fx.vec3(hit.normal)
    fx.play("glints", { position = hit.point, params = { color = { 1.6, 2.4, 3, 1 }, direction = onward } })
    push_through(hit, 3)
  end,
}

-- Hits knock bricks out, and a brick falls when nothing joins it to the bottom course.
fx.destructible {
  name = "wall",
  fragments = "meshes/wall.obj",
  health = 2000,
  density = 1800,
  friction = 0.6,
  restitution = 0.1,
  impulse = { strength = 3, radius = 3, as_velocity = true },
  tumble = 4,
  partial = { radius = 0.5, damage_to_impulse = 1.5, max_impulse = 60, support = true },
  fragment = { health = 30, only_on_full_destruction = false },
  overrides = { ["Base*"] = { ignore_damage = true } },
  on_damage = function(_, hit)
    fx.play("dust", { position = hit.point, scale = 0.8, params = { color = "#b89684", chips = "#a5573a" } })
    push_through(hit, 4)
  end,
}

-- Its blast breaks any other within about 2.5 m, so a row goes up together.
fx.destructible {
  name = "barrel",
  mesh = "meshes/barrel.obj",
  fragments = fx.voronoi { pieces = 18, seed = 2, inside = { color = "#3a3634" } },
  health = 50,
  density = 2000,
  restitution = 0.3,
  impulse = { strength = 1.5, radius = 2, as_velocity = true },
  tumble = 9,
  on_damage = function(_, hit) fx.play("glints", { position = hit.point, params = { direction = hit.normal } }) end,
  on_break = function(object)
    local at = above(object, 0.2)
    blast(at.x, at.y, at.z, 3, 300)
  end,
}
