local rows = require("rows")
local h = require("fx_helpers")
local t = require("harness")
local zips = require("zips")

local times = rows.times
local MANIFEST, SCRIPT = '{ "name": "p" }', "return 1"

local function mount(path) return t.world():mount(path, { trusted = true }) end
local function manifest(text) return mount(t.pack("p", { ["pack.json"] = text, ["init.lua"] = SCRIPT })) end
local function padded(text, size) return text .. (" "):rep(size - #text) end

local function zip(entries, script, count)
  table.insert(entries, { "pack.json", MANIFEST })
  table.insert(entries, { "init.lua", script or SCRIPT })
  return mount(t.file("p.zip", zips.make(entries, count)))
end

rows.refuses("A pack's name", function(n) return manifest(('{ "name": "%s" }'):format(("n"):rep(n))) end)
rows.refuses("`pack.json`", function(n) return manifest(padded(MANIFEST, n)) end)
rows.refuses("A script", function(n) return mount(t.file("p.lua", padded("--", n))) end, { heavy = true })

rows.refuses("Entries of `depends`", function(n)
  return manifest(('{ "name": "p", "depends": [%s] }'):format(times(n, '"? d#"')))
end)

rows.refuses("An image file", function(n)
  rows.sparse("a.tga", rows.image(1, 1), n)
  return rows.mount(h.effect("", 'render = fx.sprite { texture = "a.tga" }'))
end, { heavy = true })

rows.case("A path in a script or a zip", function(most)
  rows.edge(most, function(n) return zip { { ("a"):rep(n) } } end)
  t.file("a.tga", rows.image(1, 1))
  rows.edge(most, function(n)
    return rows.mount(h.effect("", ('render = fx.sprite { texture = ".%sa.tga" }'):format(("/"):rep(n - #".a.tga"))))
  end)
end)

rows.case("Entries in a zip", function(most)
  local function filled(count, claimed)
    local entries = {}
    for index = 1, count - 2 do entries[index] = { "f" .. index, method = 0 } end
    return zip(entries, nil, claimed)
  end
  rows.edge(most, filled)
  t.fails("p.zip: ", filled(65538, 2)) -- libzip's releases differ on a count that has wrapped round
  t.fails("too many entries", filled(4 * most + 1, 2))
end, true)

rows.case("A zip, or all that it unpacks to", function(most)
  rows.edge(most, function(n) return zip { { "a", size = n - #MANIFEST - #SCRIPT - 1 }, { "b", size = 1 } } end,
    "512 MiB")
  t.fails(("the limit is %d"):format(most), mount(rows.sparse("p.zip", "PK", most + 1)))
end)

rows.refuses("Links in a zip on the way to one file", function(n)
  local entries = { { "0.lua", SCRIPT } }
  for index = 1, n do entries[index + 1] = { index .. ".lua", (index - 1) .. ".lua", link = true } end
  return zip(entries, ('require("%d")'):format(n))
end, { says = "1.lua is a link that leads outside the pack, or to nothing" })

-- What is within these limits gets as far as being refused for its key.
local function patched(body)
  local _, message = rows.mount(('fx.effect { name = "e" } fx.patch("e", function(def) %s end)'):format(body),
    { trusted = true })
  return message:find('"odd"') and true, message
end

rows.refuses("Values in a definition that is patched", function(n)
  return patched(("def.odd = {} for i = 1, %d do def.odd[i] = i end"):format(n))
end, { heavy = true })

rows.refuses("Levels of tables in one", function(n) return patched("def.odd = " .. ("{"):rep(n) .. ("}"):rep(n)) end)

local function settings(text) return mount(t.file("a.xml", text)) end
local function particle(inside) return "<Particle><Duration>1</Duration>" .. inside .. "</Particle>" end

rows.refuses("A settings file", function(n) return settings(padded(particle(""), n)) end)
rows.refuses("Its elements and attributes", function(n) return settings(particle(("<b/>"):rep(n - 2))) end)
rows.refuses("Its depth", function(n) return settings(particle(("<b>"):rep(n - 1) .. ("</b>"):rep(n - 1))) end)

rows.refuses("One of its values", function(n)
  return settings(particle(("<EndVelocity>%s</EndVelocity>"):format(("0"):rep(n))))
end)

rows.refuses("A number in it, either way", function(n)
  return settings(particle(("<MinStartSize>%d</MinStartSize><MaxStartSize>%d</MaxStartSize>"):format(n, n)))
end, { says = "1e9" })

rows.run("Packs", ...)
