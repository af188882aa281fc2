-- Destructibles in `render`, `check` and screenshots, and those of the starter pack.
local tools = require("tools")
local t = require("harness")
local tephra = tools.tephra

local SIDE = 200
-- From 10 m before the origin, with a vertical view of 45 degrees.
local function pixels_a_metre(z) return SIDE / 2 / math.tan(math.rad(45) / 2) / (10 - z) end

local function render(...)
  tephra(0, "render", "--size", SIDE .. "x" .. SIDE, "--out", t.path("a.png"), ...)
  return tools.png(t.path("a.png"))
end

t.case("an object stands on the ground, at the origin", function()
  local found = render(t.script(tools.block()), "--camera", "0,0,10"):find(tools.is_paint)
  t.near(found.bottom, SIDE / 2, 1)
  t.near(found.top, SIDE / 2 - 2 * pixels_a_metre(1), 1)
  t.near(found.x, SIDE / 2, 1)
end)

t.case("damage short of its health leaves it whole, and the rest breaks it onto the ground", function()
  local script = t.script(tools.block())
  t.equal(render(script, "--damage", 99, "--time", 1):find(tools.is_cut).count, 0)
  local broken = render(script, "--damage", 100, "--time", 4, "--camera", "0,0,10")
  t.truthy(broken:find(tools.is_cut).count > 50, "cut faces")
  t.between(broken:find(tools.is_lit).bottom, SIDE / 2 - 1, SIDE / 2 + 1)
  t.contains(tephra(0, "render", script, "--damage", 100, "--time", 11).err, "test:block is gone at 11 s")
end)

t.case("a count makes a grid, and the picture frames all of it", function()
  local script = t.script(tools.block())
  local row = render(script, "--count", 2, "--camera", "0,0,10"):find(tools.is_paint)
  t.near(row.right - row.left, (1.6 * 2 + 2) * pixels_a_metre(1), 2)
  local all = render(script, "--count", 100):find(tools.is_lit)
  t.between(all.left, 1, SIDE * 0.06)
  t.between(all.right, SIDE * 0.94, SIDE - 1)
end)

t.case("a destructible is found by its name, and a wrong name or a parameter is refused", function()
  local script = t.script(tools.dot("dot", "#0000ff") .. tools.block())
  t.truthy(render("block", "--pack", script):find(tools.is_paint).count > 1000)
  t.contains(tephra(1, "render", script, "--effect", "blokc").err, 'block"')
  t.contains(tephra(1, "render", script, "--effect", "block", "--param", "size=1").err, "takes no --param")
  t.contains(tephra(2, "render", script, "--count", 1001).err, "from 1 to 1000")
  t.contains(tephra(2, "render", script, "--damage", -1).err, "a number from 0")
end)

t.case("a broken mesh fails the check and the picture, and is reported once", function()
  t.file("bad.obj", "v 0 0 0\nf 1 2 3\n")
  local script = t.script('fx.destructible { name = "bad", mesh = "bad.obj" }')
  for _, command in ipairs { "check", "render" } do
    t.equal(select(2, tephra(1, command, script).err:gsub("bad%.obj:2", "")), 1, command)
  end
end)

t.case("the check reaches every hook of an object and of the policy", function()
  local partial = "partial = {}, fragment = { only_on_full_destruction = false },"
  t.equal(tephra(0, "check", t.script(tools.block(partial))).out, "ok: 0 effects, 1 destructible\n")
  for _, hook in ipairs { "on_damage", "on_detach", "on_break", "on_settle" } do
    local script = t.script(tools.block(("%s %s = function() error('boom') end,"):format(partial, hook)))
    t.contains(tephra(1, "check", script).err, "boom")
  end
  for _, hook in ipairs { "debris_lifespan", "fragment_budget", "fragment_lifespan", "fragment_damage", "can_detach",
    "detach_impulse", "should_preload" } do
    local script = t.script(tools.block(partial) .. ("fx.policy { %s = function() error('boom') end }"):format(hook))
    t.contains(tephra(1, "check", script).err, "boom")
  end
end)

t.case("the check warns of a partial object from which nothing can detach", function()
  local result = tephra(0, "check", t.script(tools.block("partial = {},")))
  t.contains(result.err, "only_on_full_destruction")
  t.contains(result.out, "1 warning")
end)

t.case("a screenshot waits for an object's mesh, and frames it 100 km away", function()
  local world = t.world(tools.block())
  assert(world:place("block", { position = { 1e5, 0, 1e5 } }))
  assert(world:screenshot(t.path("a.png"), { width = SIDE, height = SIDE }))
  t.truthy(tools.png(t.path("a.png")):find(tools.is_paint).count > SIDE * SIDE / 3)
end)

local function starter(...)
  local world = t.world()
  assert(world:mount { tools.starter, ... })
  assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })
  return world
end

local function count_attached(object)
  local count = 0
  for _, fragment in ipairs(object:fragments()) do count = count + (fragment.attached and 1 or 0) end
  return count
end

t.case("each starter destructible breaks, and its fragments come to rest above the ground", function()
  for _, name in ipairs { "crate", "vase", "glass", "wall", "barrel" } do
    local world = starter()
    local object = assert(world:place(name, { position = { 0, name == "crate" and 0.5 or 0.06, 0 } }))
    object:damage(object:health(), { point = { 0, 0.5, 0 }, normal = { 0, 0, 1 } })
    t.advance(world, 8)
    t.truthy(world:stats().fragments >= 12, name)
    t.equal(world:stats().fragments_asleep, world:stats().fragments, name)
    for _, fragment in ipairs(object:fragments()) do t.truthy(fragment.position.y > 0, name) end
    t.equal(count_attached(object), ({ glass = 4, wall = 8 })[name] or 0, name)
  end
end)

t.case("a row of barrels sets itself off, as far as a gap", function()
  local world, barrels = starter(), {}
  for index, x in ipairs { 0, 2, 4, 6, 10 } do
    barrels[index] = assert(world:place("barrel", { position = { x, 0, 0 } }))
  end
  barrels[1]:damage(50)
  t.advance(world, 0.2)
  for index, barrel in ipairs(barrels) do t.equal(barrel:state(), index < 5 and "broken" or "intact") end
end)

t.case("the wall loses bricks where it is hit, and what is cut off from its base falls", function()
  local world = starter()
  local wall = assert(world:place("wall"))
  local function hit(x) wall:damage(100, { point = { x, 0.7, 0.1 }, normal = { 0, 0, 1 } }) end
  hit(0)
  t.between(count_attached(wall), 85 - 20, 85 - 1)
  t.advance(world, 1)
  local through = 0
  for _, fragment in ipairs(wall:fragments()) do through = through + (fragment.position.z < -0.2 and 1 or 0) end
  t.truthy(through >= 3, "bricks come out of the far side")
  for x = -1.5, 1.5, 0.5 do hit(x) end
  t.equal(wall:state(), "intact")
  for _, fragment in ipairs(wall:fragments()) do t.truthy(not fragment.attached or fragment.position.y < 0.7) end
end)

t.case("a grenade breaks what is near where it lands, when its fuse has run", function()
  local world = starter()
  local near = assert(world:place("crate", { position = { 21.5, 0.5, 0 } }))
  local far = assert(world:place("crate", { position = { 26, 0.5, 0 } }))
  assert(world:play("grenade", { position = { 20, 0, 0 } }))
  t.advance(world, 1.4)
  t.equal(near:state(), "intact")
  t.advance(world, 0.2)
  t.equal(near:state(), "broken")
  t.equal(far:health(), 100)
end)

t.case("the example mod makes fragments and debris last three times as long", function()
  local mod = tools.starter:gsub("starter$", "lingering")
  t.equal(tephra(0, "check", mod).err, "")
  local world = starter(mod)
  assert(world:place("crate", { position = { 0, 0.5, 0 } })):damage(100)
  assert(world:debris("crate", { position = { 5, 0.5, 0 } }))
  t.advance(world, 29.5, 30)
  t.equal(world:stats().fragments, 48)
  t.advance(world, 1, 30)
  t.equal(world:stats().fragments, 0)
end)

t.run(...)
