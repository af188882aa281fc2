-- Servers and clients as real processes on loopback.
local ffi = require("ffi")
local tools = require("tools")
local t = require("harness")
local enet = require("enet")

local GREETING, JOIN, SNAPSHOT, MESSAGE, SHOT = "\1", "\2", "\3", "\4", "\5"
local function farewell(reason, version) return reason * 2 ^ 24 + (version or 1) end

-- A hit takes the pieces that are within half a metre of it. 1,000 in all breaks the rest.
local WALL = [[partial = { radius = 0.5 }, health = 1000, lifespan = math.huge,
  fragment = { health = 1, only_on_full_destruction = false },]]

local function client_words(address, ...)
  return { "--connect", address, "--size", "16x16", "--threads", 1, ... }
end

local function visit(status, address, ...)
  return tools.tephra(status, "play", "--time", 0, unpack(client_words(address, ...)))
end

local function damage_in(log)
  local lines = {}
  for line in log:gmatch("[^\n]+") do
    if line:find(": broken$") or line:find("^[%w /]+: lost ") then lines[#lines + 1] = line end
  end
  return table.concat(lines, "\n")
end

local function shot(weapon, numbers)
  return SHOT .. string.char(weapon) .. ffi.string(ffi.new("double[7]", numbers), 56)
end

local function join(server)
  local peer = enet.connect(server.port, 1)
  local greeting = peer:await("packet")
  peer:send(JOIN)
  return peer, greeting, peer:await("packet")
end

t.case("a dedicated server, a client and a late joiner agree on what is broken and detached", function()
  local script = t.script(tools.block(WALL))
  tools.with_server({ script, "--count", 3 }, function(server)
    t.equal(server.address:match("^[%d.]+"), "127.0.0.1")
    tools.with_process(client_words(server.address, script, "--time", 600), function(early)
      early:expect("Joined")
      t.equal(damage_in(visit(0, server.address, script).out), "")
      local dented = damage_in(visit(0, server.address, script, "--damage", 100).out)
      t.truthy(dented:find("^object 1: lost .*\nobject 2: lost .*\nobject 3: lost "), dented)

      -- The grid's pitch is 1.6 widths, so the second of its first row is at x = z = 1.6.
      local peer = join(server)
      peer:send(shot(0, { 1.6 + 0.9, 10, 1.6 - 0.9, 1.6 + 0.9, 0, 1.6 - 0.9, 1000 }))
      t.equal(peer:await("packet"):sub(1, 1), MESSAGE)
      peer:disconnect(farewell(1))

      local expected = dented:gsub("object 2: [^\n]*", "object 2: broken")
      t.equal(damage_in(visit(0, server.address, script).out), expected, "the late joiner")
      t.equal(damage_in(server:finish(0, "TERM")), expected, "the server")
      local log = early:finish(0)
      t.equal(damage_in(log), expected, "the client that was there throughout")
      t.contains(log, "has closed")
    end)
  end)
end)

t.case("a client with no target shows what the server does, and a scene's damage is shared", function()
  tools.with_server({ "town" }, function(server)
    local damage = damage_in(visit(0, server.address, "--damage", 1000, "--camera", "53,0.5,61,53,0.5,55").out)
    t.equal(damage, "block_6_6/house_5/crate: broken")
    t.equal(damage_in(visit(0, server.address).out), damage)
    t.equal(damage_in(server:finish(0, "INT")), damage)
  end)
end)

t.case("when all is gone, the server's objects come back on its clients", function()
  local script = t.script(tools.block("lifespan = 0.1,"))
  tools.with_server({ script }, function(server)
    tools.with_process(client_words(server.address, script, "--time", 600), function(client)
      client:expect("Joined")
      local peer = join(server)
      peer:send(shot(0, { 0, 1, 5, 0, 1, 0, 100 }))
      repeat until peer:await("packet") == "\6"
      peer:disconnect(farewell(1))
      t.equal(damage_in(client:finish(0, "TERM")), "")
    end)
  end)
end)

t.case("different content is refused, and both sides say so", function()
  local script = t.script(tools.block() .. tools.dot("dot", "#ff0000"))
  tools.with_server({ script, "--effect", "block", "--count", 2 }, function(server)
    t.truthy(visit(1, server.address, script, "--effect", "dot").err:find("shows %S+:block, not %S+:dot"))
    t.truthy(visit(1, server.address, script, "--count", 3).err:find("has 2 of %S+:block, not 3"))
    t.truthy(visit(1, server.address).out:find("shows %S+:block"))
    local other = t.file("other/" .. script:match("[^/]*$"),
      'local fx = require("tephra") ' .. tools.block("health = 5,"))
    t.truthy(visit(1, server.address, other).err:find("has a different %S+:block"))
    t.equal(select(2, server:finish(0, "TERM"):gsub("its content is not the server's", "")), 4)
  end)
end)

t.case("a different fracture is refused when a message shows it", function()
  local script = t.script(tools.block())
  local other = t.file("other/" .. script:match("[^/]*$"),
    'local fx = require("tephra") ' .. tools.block():gsub("pieces = 8", "pieces = 9"))
  tools.with_server({ script }, function(server)
    t.truthy(visit(1, server.address, other, "--damage", 100).err:find("cannot follow the server.*fracture"))
  end)
end)

t.case("a server drops a client of another version or with a malformed packet, and goes on", function()
  local script = t.script(tools.block())
  tools.with_server({ script }, function(server)
    t.equal(enet.connect(server.port, 2):await("disconnect"), farewell(2))
    server:expect("speaks version 2 of the protocol, and this tephra 1")
    local good = { 0, 1, 5, 0, 1, 0, 100 }
    local early = enet.connect(server.port, 1)
    early:send(shot(0, good))
    t.equal(early:await("disconnect"), farewell(4))
    for _, bytes in ipairs { "", "\99", JOIN, MESSAGE .. "x", shot(0, good):sub(1, -2), shot(0, good) .. "x",
      shot(3, good), shot(0, { 0 / 0, 1, 5, 0, 1, 0, 100 }), shot(1, { 0, 1, 5, 0, 1, 0, -1 }),
      shot(1, { 0, 1, 5, 0, 1, 1e300, 1 }) } do
      local peer = join(server)
      peer:send(bytes)
      t.equal(peer:await("disconnect"), farewell(4), ("%q"):format(bytes))
    end
    visit(0, server.address, script)
    local log = server:finish(0, "TERM")
    t.contains(log, "it sent a malformed packet")
    t.equal(damage_in(log), "")
  end)
end)

t.case("a client gives up on a server of another version or with a malformed packet", function()
  local script = t.script(tools.block())
  local greeting, snapshot
  tools.with_server({ script }, function(server) greeting, snapshot = select(2, join(server)) end)
  local function meet(complaint, packets)
    local mock = enet.listen()
    tools.with_process(client_words(mock.address, script, "--time", 600), function(client)
      t.equal(mock:await("connect"), 1)
      for index, bytes in ipairs(packets) do
        if index == 2 then t.equal(mock:await("packet"), JOIN) end
        mock:send(bytes)
      end
      if #packets == 0 then mock:disconnect(farewell(2, 7)) else mock:await("disconnect") end
      t.contains(client:finish(1), complaint)
    end)
  end
  meet("speaks version 7 of the protocol, and this tephra 1", {})
  meet("malformed packet", { GREETING })
  meet("malformed packet", { greeting .. ("x"):rep(200) })
  meet("malformed packet", { greeting .. "\27" })
  meet("malformed packet", { greeting, MESSAGE })
  meet("snapshot", { greeting, SNAPSHOT .. snapshot:sub(2, -2) })
  meet("cannot follow the server", { greeting, snapshot, MESSAGE .. "nonsense" })
  meet("malformed packet", { greeting, snapshot, "" })
end)

t.case("a port in use and a server that does not answer are reported", function()
  local silent = enet.listen()
  t.contains(tools.tephra(1, "play", "--serve", silent.address:match("%d+$")).err,
    "cannot serve on " .. silent.address .. ": the port is in use")
  t.contains(visit(1, silent.address, "--timeout", 0.2).err, "cannot connect to " .. silent.address)
end)

t.case("each side notices that the other has died", function()
  local script = t.script(tools.block())
  tools.with_server({ script, "--timeout", 0.5 }, function(server)
    local peer = join(server)
    server:expect("was lost: it stopped answering")
    t.truthy(peer)
    tools.with_process(client_words(server.address, script, "--time", 600, "--timeout", 2), function(client)
      client:expect("Joined")
      server:finish(128 + 9, "KILL")
      t.contains(client:finish(1), "lost the server at " .. server.address)
    end)
  end)
end)

t.case("the network's options are checked", function()
  for complaint, words in pairs {
    ["a port from 0 to 65535"] = { "--serve", 65536 },
    ["a host and a port"] = { "--connect", "localhost" },
    ["--bind needs --serve"] = { "--bind", "127.0.0.1" },
    ["--dedicated needs --serve"] = { "--dedicated" },
  } do
    t.contains(tools.tephra(2, "play", unpack(words)).err, complaint)
  end
  t.contains(tools.tephra(2, "play", "--serve", 0, "--connect", enet.listen().address).err, "cannot go together")
  t.contains(tools.tephra(0, "play", "--serve", 0, "--bind", "127.0.0.1", "--dedicated", "--time", 0).out,
    "Serving starter:fire on 127.0.0.1:")
end)

t.run(...)
