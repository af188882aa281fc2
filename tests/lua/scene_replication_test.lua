-- Streaming and replication at once. A standalone world that never streams says what every machine must show.
local t = require("harness")

local ACTORS, SPACING, AWAY = 6, 300, { 0, 0, 1e5 }

local function source_of(edition)
  return ([[
    fx.destructible { name = "crate", mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = 6, seed = 1 },
      lifespan = 1 }
    fx.destructible { name = "wall", mesh = fx.box_mesh { 3, 3, 0.3 }, fragments = fx.voronoi { pieces = 12, seed = 2 },
      health = 400, lifespan = 2, partial = { radius = 0.4, support = true },
      fragment = { health = 30, only_on_full_destruction = false } }
    local actors = {}
    for i = 1, %d do
      actors[i] = { name = "a" .. i, destructible = i %% 3 == 0 and "crate" or "wall", position = { i * %d, 0, %d } }
    end
    fx.scene { name = "s", grids = { main = { cell_size = %d } }, actors = actors }
  ]]):format(ACTORS, SPACING, edition % 2, edition % 3 == 0 and 128 or 1000)
end

local function machine(path, options)
  local world = t.world(nil, options)
  assert(world:mount(path))
  assert(world:load_scene("s"))
  return { world = world, source = world:source(), inbox = {} }
end

local function visit(self, index)
  assert(self.source:move(index and { index * SPACING, 0, 0 } or AWAY))
  assert(self.world:wait_for_assets())
  return index and assert(self.world:actor("a" .. index))
end

---"broken", or which pieces are attached.
local function look_of(object)
  if object:state() ~= "intact" then return "broken" end
  local names = {}
  for _, fragment in ipairs(object:fragments()) do names[#names + 1] = fragment.attached and fragment.name or nil end
  return table.concat(names, " ")
end

local function play_out(seed)
  math.randomseed(seed)
  local random, edition = math.random, 0
  local path = t.script(source_of(edition))
  local truth = t.world(nil, { fragment_budget = math.huge })
  assert(truth:mount(path))
  local models = {}
  for index = 1, ACTORS do models[index] = truth:place(index % 3 == 0 and "crate" or "wall") end

  local server = machine(path, { role = seed % 2 == 0 and "server" or "dedicated", fragment_budget = 1 })
  local machines, log = { server, machine(path, { role = "client", fragment_budget = 1 }) }, {}

  local function send()
    for _, bytes in ipairs(server.world:messages()) do
      log[#log + 1] = bytes
      for index = 2, #machines do table.insert(machines[index].inbox, bytes) end
    end
  end
  local function deliver(self, count)
    for _ = 1, math.min(count, #self.inbox) do assert(self.world:receive(table.remove(self.inbox, 1))) end
  end
  local function compare(self, index)
    send()
    deliver(self, math.huge)
    local object, what = visit(self, index), ("seed %d, actor %d"):format(seed, index)
    t.equal(look_of(object), look_of(models[index]), what)
    if self == server then t.equal(object:health(), models[index]:health(), what) end
    t.truthy(object:health() >= models[index]:health(), what)
    return object
  end

  local function hit()
    local index, amount = random(ACTORS), random(10) == 1 and 300 or random(10, 45)
    local x, y = random(-12, 12) / 8, random(-12, 12) / 8
    models[index]:damage(amount, { point = { x, y, 0.25 }, normal = { 0, 0, -1 } })
    local point = { index * SPACING + x, y, edition % 2 + 0.25 }
    visit(server, index):damage(amount, { point = point, normal = { 0, 0, -1 } })
  end
  local deeds = {
    hit, hit, hit, send,
    function(self) deliver(self, random(3)) end,
    function(self) assert(self.world:step(random(20) / 60)) end,
    function(self) assert(self.source:move { random(ACTORS) * SPACING, 0, 0 }) end,
    function(self) visit(self, nil) end,
    function(self) compare(self, random(ACTORS)) end,
    function(self) assert(self.world:unload_scene("s") and self.world:load_scene("s")) end,
    function(self) -- A saved game.
      send()
      assert(self.world:restore(self.world:snapshot()))
    end,
    function(self) -- A duplicate.
      local heard = #log - #self.inbox
      if self == server or heard < 1 then return end
      local before = self.world:snapshot()
      self.world:events()
      assert(self.world:receive(log[random(heard)]))
      t.equal({ self.world:snapshot(), self.world:events() }, { before, {} })
    end,
    function() -- A late joiner, who also gets the unsent messages that the snapshot covers.
      if #machines == 4 then return end
      machines[#machines + 1] = machine(path, { role = "client" })
      if random(2) == 1 then visit(machines[#machines], random(ACTORS)) end
      assert(machines[#machines].world:restore(server.world:snapshot()))
    end,
    function()
      if random(3) > 1 then return end
      edition = edition + 1
      t.script(source_of(edition))
      for _, each in ipairs(machines) do assert(each.world:reload()) end
    end,
  }
  for _ = 1, 200 do deeds[random(#deeds)](machines[random(#machines)]) end

  t.advance(server.world, 3, 10)
  for _, self in ipairs(machines) do
    for index = 1, ACTORS do
      t.equal(compare(self, index):state(), models[index]:health() > 0 and "intact" or "gone", "seed " .. seed)
    end
    visit(self, nil)
    local stats = self.world:stats()
    t.equal({ stats.objects, stats.fragments, stats.queued_breaks }, { 0, 0, 0 })
  end
end

for seed = 1, 4 do
  t.case("every machine shows the same damage, whatever happens: seed " .. seed, function() play_out(seed) end)
end

t.case("a server that restores a saved game does not go on to send the damage that it undid", function()
  local server = machine(t.script(source_of(0)), { role = "server" })
  local saved = server.world:snapshot()
  visit(server, 3):damage(1000)
  t.fails("corrupt", server.world:restore(saved:sub(1, -2)))
  t.equal(#server.world:messages(), 1, "after a refusal")
  visit(server, 6):damage(1000)
  assert(server.world:restore(saved))
  t.equal(server.world:messages(), {})
  visit(server, 6):damage(1000)
  t.equal(#server.world:messages(), 1)
end)

t.run(...)
