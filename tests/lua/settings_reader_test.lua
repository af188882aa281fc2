-- Settings files as people really save them, and faulty ones.
local only = require("fx_helpers").only
local helpers = require("settings_helpers")
local t = require("harness")

local edit, sample, with = helpers.edit, helpers.sample, helpers.with

local importer = require("tephra.host").world { quiet = true } -- An import leaves nothing behind, so one serves all.

---The file's import, which shows every setting, and its warnings but for the texture's.
local function read(text)
  local warnings = {}
  local script = assert(importer:import_settings(t.file("Fire.xml", text)))
  for _, warning in ipairs(importer:warnings()) do
    if not warning:find("the texture") then warnings[#warnings + 1] = warning end
  end
  return (script:gsub(" *%-%- The texture[^\n]*\n", "")), warnings
end

local function same(text, name, what)
  t.equal({ read(text) }, { read(sample(name)), {} }, what or text)
end

local function same_but_warns(text, expected, part)
  local script, warnings = read(text)
  t.equal(script, (read(expected)))
  t.contains(only(warnings), part)
end

local function refused(line, part, text)
  local message = t.fails(part, t.world():mount(t.file("Fire.xml", text)))
  t.truthy(message:find(t.path("Fire.xml") .. (line and ":" .. line or "") .. ": ", 1, true) == 1, message)
end

local function tag(name, text) return ("<%s>%s</%s>"):format(name, text, name) end
local function set(name, element, text) return with(name, element, tag(element, text)) end
local function utf16(text, form) return (text:gsub(".", form)) end
local function body(text) return (text:gsub("^<%?.-%?>", "")) end

local SAVED = {
  ["a byte-order mark"] = function(text) return "\239\187\191" .. text end,
  ["UTF-16 LE"] = function(text) return "\255\254" .. utf16(text, "%0\0") end,
  ["UTF-16 BE"] = function(text) return "\254\255" .. utf16(text, "\0%0") end,
  ["UTF-16 LE with no mark"] = function(text) return utf16(text, "%0\0") end,
  ["UTF-16 BE with no mark"] = function(text) return utf16(text, "\0%0") end,
  ["UTF-8 that says it is UTF-16"] = function(text) return '<?xml version="1.0" encoding="utf-16"?>' .. body(text) end,
  ["Windows-1252"] = function(text) return "<?xml version='1.0' encoding='cp1252'?><!--\233\128-->" .. body(text) end,
  ["CRLF"] = function(text) return (text:gsub("\n", "\r\n")) end,
  ["one line"] = function(text) return (text:gsub("\n", "")) end,
  ["no declaration"] = body,
  ["lines before the declaration"] = function(text) return "\n \n<!-- mine -->\n" .. text end,
  ["a document type"] = function(text) return '<!DOCTYPE Particle SYSTEM "absent.dtd">' .. body(text) end,
  ["comments"] = function(text) return (text:gsub("</", "<!-- <Duration>9</Duration> --></")) end,
  ["padded values"] = function(text) return (text:gsub(">([^<\n]+)</", ">\n\t %1\194\160\n</")) end,
  ["CDATA"] = function(text) return (text:gsub(">([^<\n]+)</", "><![CDATA[%1]]></")) end,
  ["decimal commas"] = function(text) return (body(text):gsub("(%d)%.(%d)", "%1,%2")) end,
  ["lower case"] = string.lower,
  ["upper case"] = string.upper,
}

t.case("a file reads the same however it was saved", function()
  for how, save in pairs(SAVED) do
    for _, name in ipairs({ "course_22", "xna" }) do same(save(sample(name)), name, name .. " with " .. how) end
  end
end)

t.case("numbers, durations, vectors and colours take their usual spellings", function()
  for element, spellings in pairs({
    Duration = { "1.5", "PT1,5S", "PT1.500S", "P0DT0H0M1.5S", "P0Y0M0DT0H0M1.5S", "PT0.025M", "00:00:01.5" },
    EndVelocity = { ".5", "+0.50", "5E-1", "0.5f", "0,500" },
    MinRotateSpeed = { "\226\136\1462", "-2." },
    Gravity = { "0.5, -2, 0", "0.5,-2,0", "0,5; -2; 0", "0,5, -2, 0", "<X>0.5</X><Y>-2</Y><Z>0</Z>" },
    MinColor = { "#66ff991a", "0x66FF991A", "1 0.6 0.1019608 0.4" },
    MaxColor = { "FFE64D" },
  }) do
    for _, spelling in ipairs(spellings) do same(set("xna", element, spelling), "xna", spelling) end
  end
end)

t.case("the process's locale changes nothing", function()
  local expected = read(sample("xna"))
  for _, locale in ipairs({ "de_DE.UTF-8", "tr_TR.UTF-8", "German", "Turkish" }) do
    os.setlocale(locale) -- Windows always has the last two.
    local script = read(sample("xna"):upper())
    os.setlocale("C")
    t.equal(script, expected, locale)
  end
end)

t.case("a number that could have a thousands mark is a decimal with a warning, or as a count an error", function()
  local commas = SAVED["decimal commas"](sample("course_20"))
  same(edit(commas, ">1,5<", ">1,500<"), "course_20")
  same(set("course_20", "Duration", "1.500"), "course_20")
  local plain, doubt = sample("course_20"), 'Fire.xml:6: <Duration> is "1%s500", which is read as 1.5 and not as 1500'
  same_but_warns(set("course_20", "Duration", "1,500"), plain, doubt:format(","))
  same_but_warns(edit(commas, ">1,5<", ">1.500<"), plain, doubt:format("."))
  same_but_warns(set("xna", "Gravity", "0 6,125 0"), set("xna", "Gravity", "0 6.125 0"), "is read as 6.125")
  t.contains(read(tag("Particle", tag("MaxEndSize", "6,125"))), "end_size = fx.range(1, 6.125)")
  refused(5, "could be 2 or 2000", set("course_20", "MaxParticles", "2.000"))
  refused(5, "leave out the comma between thousands", set("course_20", "MaxParticles", "1,000,000"))
  refused(14, "must be three numbers", set("xna", "Gravity", "0,5,-2,0"))
end)

t.case("elements go by name in any order", function()
  local lines = {}
  for line in sample("course_22"):gmatch("    <[^\n]*") do table.insert(lines, 1, line) end
  same(tag("Particle", table.concat(lines)), "course_22")
end)

t.case("an unknown or repeated name stands for the element that belongs at its position", function()
  same(sample("course_20_misnamed_duration"), "course_20")
  same(with("course_20", "MinEndSize", tag("MaxEndSize", 3)), "course_20")
  for _, name in ipairs({ "course_20", "course_21", "course_22", "xna" }) do
    for element in sample(name):gmatch("\n    <(%w+)") do
      local misnamed = sample(name):gsub("([</])" .. element .. "%f[%W]", "%1Odd")
      if element ~= "ColorAmount" then same(misnamed, name, name .. " " .. element) end
    end
  end
  same(sample("course_21"):gsub("(</?)%w+%f[%W]", function(mark) return mark .. "Particle" end), "course_21")

  local script, warnings = read(edit(with("course_20", "Duration", tag("Odd", 1.5)), "<Blend", "<By>me</By><Blend"))
  t.equal(script, (read(sample("course_20"))))
  t.equal(#warnings, 2)
  t.contains(warnings[1], "Fire.xml:3: <By> is ignored")
  t.contains(warnings[2], "Fire.xml:6: <Odd> is read as <Duration>")
end)

t.case("the course's misnamed duration is known wherever it stands", function()
  for _, seconds in ipairs({ "1.5", "3" }) do
    local text = edit(with("course_20", "MaxParticles", ""), tag("Duration", "1.5"), tag("Duration", seconds))
    same_but_warns(text:gsub("Duration>", "BlendSDurationtate>"), text, "<MaxParticles> is absent")
  end
end)

t.case("a position counts only if the value suits it, and a guess at ColorAmount is a warning", function()
  local function before_colors(element) return edit(sample("course_21"), "<MinColor", element .. "<MinColor") end
  same_but_warns(before_colors(tag("Author", "me")), sample("course_21"), "<Author> is ignored")
  same_but_warns(before_colors(tag("Author", 5)), before_colors(tag("ColorAmount", 5)), "is read as <ColorAmount>")
  for _, element in ipairs({ "BlendState", "Loop", "MaxParticles", "ReadyTime", "Gravity", "MinColor" }) do
    local script, warnings = read(with("course_21", element, tag("Author", "me")))
    t.equal(script, (read(with("course_21", element, ""))), element)
    t.contains(warnings[1], "<Author> is ignored")
  end
end)

t.case("an absent or empty element takes its default, with a warning", function()
  for text, part in pairs({
    [with("course_22", "EndVelocity", "")] = "Fire.xml:2: <EndVelocity> is absent",
    [with("course_22", "EndVelocity", "<EndVelocity/>")] = "Fire.xml:10: <EndVelocity> is empty",
  }) do
    local script, warnings = read(text)
    t.equal(script, (read(set("course_22", "EndVelocity", "1"))))
    t.contains(only(warnings), part)
  end
  t.contains(only(select(2, read(edit(sample("course_20"), ' A="1"', "")))), "<MaxColor> has no A")
  local world, effect, warnings = helpers.play("<Particle><MaxParticles>50</MaxParticles></Particle>")
  t.advance(world, 0.6)
  t.equal({ effect:count(), #warnings }, { 10, 19 })
end)

t.case("a malformed file gets its line and the cause", function()
  local text = sample("course_20")
  refused(6, "mismatched tag: <Duration> of line 6 is not closed", edit(text, "</Duration>", "</Duratio>"))
  refused(8, "mismatched tag", "\r\n\r\n" .. edit(text, "</Duration>", "</Duratio>"))
  refused(24, "the file ends too soon: <Particle> of line 2", edit(text, "</Particle>", ""))
  refused(4, "a stray < or &", set("course_20", "TextureFile", "a & b"))
  refused(24, "junk after document element", text .. "<Particle/>")
  refused(1, "there is no XML element", "")
  refused(1, "invalid XML", "rate = 5")
  refused(1, "<html> holds no particle settings", "<html><body/></html>")
  refused(nil, "is not a text file", "\137PNG\0\0\0abc")
  refused(13, 'Y must be a number, not "down"', edit(text, 'Y="-2"', 'Y="down"'))
  refused(4, "<Loop> must be true or false", set("course_21", "Loop", "maybe"))
  refused(3, "<BlendState> must be 0, 1, 2", set("course_20", "BlendState", "3"))
  refused(16, "AARRGGBB", set("xna", "MinColor", "FF00F"))
  refused(7, "must be a duration such as PT1.5S", set("xna", "Duration", "P1M"))
  refused(7, "must be a duration such as PT1.5S", set("xna", "Duration", "P1Y0M0DT1S"))
  refused(7, "must be 0 or more", set("course_20", "DurationRandomness", "-1"))
  for _, wrong in ipairs({ "nan", "inf", "0x10", "1.2.3", "1e99", "1 5", ".", "0", "-1", "3601" }) do
    refused(6, "<Duration> must be", set("course_20", "Duration", wrong))
  end
  for _, wrong in ipairs({ "0", "2.5", "16777217" }) do
    refused(5, "<MaxParticles> must be", set("course_20", "MaxParticles", wrong))
  end
end)

t.case("entities are neither expanded nor fetched", function()
  local used = body(set("course_20", "Duration", "&d;"))
  refused(1, 'declares the entity "d"', '<!DOCTYPE Particle [<!ENTITY d "1.5">]>' .. used)
  refused(1, 'declares the entity "d"', ('<!DOCTYPE Particle [<!ENTITY d SYSTEM "%s">]>'):format(t.file("d", "1.5"))
    .. used)
  local external = ('<!DOCTYPE Particle SYSTEM "%s">'):format(t.file("d.dtd", '<!ENTITY d "1.5">'))
  refused(6, "undefined entity", external .. used)
  refused(13, "undefined entity", external .. edit(body(sample("course_20")), 'Y="-2"', 'Y="-2&d;"'))
  same(set("course_20", "Duration", "1&#46;5"), "course_20")
end)

t.case("a file past a limit is refused", function()
  refused(nil, "the limit is 262144", sample("xna") .. (" "):rep(262144))
  refused(1, "more than 16 elements inside one another", ("<a>"):rep(50000))
  refused(1, "more than 4096 elements", tag("a", ("<b/>"):rep(5000)))
  refused(6, "is longer than 512 bytes", set("course_20", "Duration", ("1"):rep(200000)))
  t.equal(#select(2, read(edit(sample("xna"), "</Asset>", ("<b/>"):rep(3000) .. "</Asset>"))), 24)
end)

t.run(...)
