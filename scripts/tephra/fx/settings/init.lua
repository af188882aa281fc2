-- Reads an XML settings file into the keys of a ring emitter. docs/rings.md has the rules.
local dialects = require("tephra.fx.settings.dialects")
local literals = require("tephra.fx.settings.literals")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")

local settings = {}

local LARGEST_FILE = 256 * 1024
local LONGEST_TEXT = 512
local MOST_WARNINGS = 24
local MAX_PARTICLES = 16777216
local SHORTEST_LIFETIME, LONGEST_LIFETIME = 1e-5, 3600
local COURSE_INTERVAL = 0.06
local IMAGE_ENDINGS = { ".png", ".jpg", ".jpeg", ".tga", ".bmp" }

---A number, a vector or a colour, or a range between two of them.
---@alias tephra.fx.Plain number|number[]|{min: number|number[], max: number|number[]}

---@class tephra.fx.Settings
---@field motion "xna"|"course"
---@field max integer
---@field births number The rate is this many in `period` seconds.
---@field period number
---@field total? integer The births after which it stops for good.
---@field values table<string, tephra.fx.Plain> By the ring emitter's key.
---@field velocity {name: string, [integer]: [string, tephra.fx.Plain]}[] Built-in modules, with their settings.
---@field blend string
---@field texture_name? string As the file gives it.
---@field texture_line? integer

---@class tephra.fx.SettingsReader
---@field path string
---@field found table<string, tephra.fx.Element>
---@field marks tephra.fx.Marks
---@field warnings integer
local Reader = {}
Reader.__index = Reader

---@param path string
---@param line integer
---@param message string
---@return string
local function at(path, line, message)
  return ("%s:%d: %s"):format(path, line, (message:gsub("%c", " ")))
end

---@param line integer
---@param message string
function Reader:warn(line, message)
  self.warnings = self.warnings + 1
  if self.warnings > MOST_WARNINGS then return end
  native.report("warning", at(self.path, line, self.warnings < MOST_WARNINGS and message or "and there is more"))
end

---@param element tephra.fx.Element
---@param phrase string
---@return string
local function about(element, phrase)
  return (element.is_attribute and "%s %s" or "<%s> %s"):format(element.name, phrase)
end

---@param element tephra.fx.Element
---@param phrase string
function Reader:fail(element, phrase)
  error(at(self.path, element.line, about(element, phrase)), 0)
end

---Tidies the text of an element and of its parts, and notes their decimal marks.
---@param element tephra.fx.Element
function Reader:prepare(element)
  element.text = literals.tidy(element.text)
  if #element.text > LONGEST_TEXT then self:fail(element, ("is longer than %d bytes"):format(LONGEST_TEXT)) end
  literals.note_marks(self.marks, element.text)
  for _, part in ipairs(element) do self:prepare(part) end
end

---@param element tephra.fx.Element?
---@param read fun(text: string, marks: tephra.fx.Marks): any, string?
---@param default any
---@return any
function Reader:value(element, read, default)
  if not element then return default end
  if element.text == "" then
    self:warn(element.line, ("<%s> is empty, so it takes its default"):format(element.name))
    return default
  end
  local value, phrase = read(element.text, self.marks)
  if phrase and value == nil then self:fail(element, phrase) end
  if phrase then self:warn(element.line, about(element, phrase)) end
  return value
end

---@param setting string
---@param read fun(text: string, marks: tephra.fx.Marks): any, string?
---@param default number?
---@param least number
---@param most? number
---@return number
function Reader:within(setting, read, default, least, most)
  local value = self:value(self.found[setting], read, default)
  if value and (value < least or value > (most or value)) then
    local wanted = most and ("from %.10g to %.10g"):format(least, most) or ("%g or more"):format(least)
    self:fail(self.found[setting], ("must be %s, not %.10g"):format(wanted, value))
  end
  return value
end

---@param setting string
---@param default number
---@return number
function Reader:number(setting, default)
  return self:value(self.found[setting], literals.number, default)
end

---@param suffix string What follows "Min" and "Max" in two settings.
---@param default number
---@return tephra.fx.Plain
function Reader:range(suffix, default)
  local min, max = self:number("Min" .. suffix, default), self:number("Max" .. suffix, default)
  return min == max and min or { min = min, max = max }
end

---@param number number
---@return number rounded To the digits that a float keeps, so that an import prints no more.
local function rounded(number)
  return tonumber(("%.7g"):format(number)) --[[@as number]]
end

---@param text string
---@param marks tephra.fx.Marks
---@param count integer
---@return number[]?, string?
local function listed_numbers(text, marks, count)
  local numbers = count == 4 and literals.hex_color(text)
  if numbers then
    for index = 1, count do numbers[index] = rounded(numbers[index]) end
    return numbers
  end
  local words = literals.split(text)
  if #words ~= count then
    local wanted = count == 4 and "AARRGGBB in hexadecimal, or four numbers" or "three numbers"
    return nil, ("must be %s with spaces between, not %s"):format(wanted, names.describe(text))
  end
  local parts, doubt = {}, nil
  for index, word in ipairs(words) do
    local number, phrase = literals.number(word, marks)
    if not number then return nil, phrase end
    parts[index], doubt = number, doubt or phrase
  end
  return parts, doubt
end

local COMPONENTS = { Gravity = 3, MinColor = 4, MaxColor = 4 }
local NOT_NUMBERS = {
  BlendState = literals.blend, Loop = literals.boolean, TextureFile = tostring, MaxParticles = literals.whole,
  Duration = literals.seconds,
}

---@param element tephra.fx.Element
---@param setting string
---@return boolean suits Whether the element's value is of the setting's kind.
local function suits(element, setting)
  local text, count = literals.tidy(element.text), COMPONENTS[setting]
  if text == "" then return count ~= nil and #element > 0 end
  if #text > LONGEST_TEXT then return false end
  if count then return listed_numbers(text, {}, count) ~= nil end
  return (NOT_NUMBERS[setting] or literals.number)(text, {}) ~= nil
end

---A vector or a colour, from the element's text or else from its attributes or elements.
---@param setting string
---@param axes string A letter for each component.
---@param default number
---@return number[]
function Reader:components(setting, axes, default)
  local element, numbers, parts = self.found[setting], {}, {}
  for index = 1, #axes do numbers[index] = default end
  if not element or element.text ~= "" or #element == 0 then
    return self:value(element, function(text, marks) return listed_numbers(text, marks, #axes) end, numbers)
  end
  for _, part in ipairs(element) do parts[dialects.key(part.name):upper()] = part end
  for index = 1, #axes do
    local axis = axes:sub(index, index)
    if not parts[axis] then
      self:warn(element.line, ("<%s> has no %s, so that is %g"):format(element.name, axis, default))
    end
    numbers[index] = self:value(parts[axis], literals.number, default)
  end
  return numbers
end

---@return tephra.fx.Plain
function Reader:colors()
  local min, max = self:components("MinColor", "RGBA", 1), self:components("MaxColor", "RGBA", 1)
  for index = 1, 4 do
    if min[index] ~= max[index] then return { min = min, max = max } end
  end
  return min
end

---The course's vertical is Z, and it adds its number to each component where XNA inherits by it.
---@param family "xna"|"course"
---@return table[]
function Reader:velocity(family)
  local spray = {
    name = "spray", { "along", self:range("VerticalVelocity", 0) }, { "across", self:range("HorizontalVelocity", 0) },
  }
  local start = self:number("StartVelocity", family == "xna" and 1 or 0)
  if family == "course" then table.insert(spray, 1, { "direction", { 0, 0, 1 } }) end
  if start == 0 then return { spray } end
  if family == "xna" then return { { name = "inherit_velocity", { "value", start } }, spray } end
  return { { name = "velocity", { "value", { start, start, start } } }, spray }
end

---@param family "xna"|"course"
---@return tephra.fx.Settings
function Reader:read(family)
  local found = self.found
  local max = self:within("MaxParticles", literals.whole, 100, 1, MAX_PARTICLES)
  local lifetime = self:within("Duration", literals.seconds, 1, SHORTEST_LIFETIME, LONGEST_LIFETIME)
  local gravity = self:components("Gravity", "XYZ", 0)
  for index = 1, 3 do gravity[index] = rounded(2 * gravity[index] / lifetime) end
  return {
    motion = family,
    max = max,
    births = family == "xna" and max or 1,
    period = family == "xna" and lifetime or COURSE_INTERVAL,
    total = not self:value(found.Loop, literals.boolean, true) and math.max(max - 1, 1) or nil, -- 0 is no limit.
    velocity = self:velocity(family),
    values = {
      lifetime = lifetime,
      lifetime_randomness = self:within("DurationRandomness", literals.number, 0, 0),
      end_velocity = self:number("EndVelocity", 1),
      gravity = gravity,
      start_size = self:range("StartSize", 1),
      end_size = self:range("EndSize", 1),
      spin = self:range("RotateSpeed", 0),
      color = self:colors(),
      color_amount = self:within("ColorAmount", literals.number, nil, 0),
    },
    blend = self:value(found.BlendState, literals.blend, "alpha"),
    texture_name = self:value(found.TextureFile, tostring, nil),
    texture_line = found.TextureFile and found.TextureFile.line,
  }
end

---The text is UTF-8 by now, whatever the declaration says, and people put lines above it.
---@param text string
---@return string text With the same lines.
local function without_declaration(text)
  local first = text:find("<%?[Xx][Mm][Ll]%s")
  local last = first and select(2, text:find("^[^<>]*%?>", first + 1))
  if not first or not last then return text end
  return text:sub(1, first - 1) .. text:sub(first, last):gsub("[^\n]+", "") .. text:sub(last + 1)
end

---Raises an error if the file is malformed.
---@param source tephra.fx.Source
---@param relative string
---@return tephra.fx.Settings? settings, string? fault Why the file could not be had.
function settings.read(source, relative)
  local text, fault = source:text(relative, LARGEST_FILE)
  if not text then return nil, fault end
  local reader = setmetatable({ path = source:show(relative), marks = {}, warnings = 0 }, Reader)
  local root, cause = native.xml(without_declaration(text):gsub("\194\160", " "), reader.path)
  if not root then error(cause, 0) end

  local found, family = dialects.match(root, suits, function(line, message) reader:warn(line, message) end)
  if not (found and family) then reader:fail(root, "holds no particle settings, such as <MaxParticles>") end
  ---@cast found -nil
  ---@cast family -nil
  local elements = {}
  for _, element in pairs(found) do elements[#elements + 1] = element end
  table.sort(elements, function(a, b) return a.line < b.line or (a.line == b.line and a.name < b.name) end)
  for _, element in ipairs(elements) do reader:prepare(element) end
  reader.found = found
  return reader:read(family)
end

---@param source tephra.fx.Source
---@param path string
---@param place tephra.fx.Place
---@return string? found The image at that path, or at that path with an image's ending.
local function find_image(source, path, place)
  for _, ending in ipairs(IMAGE_ENDINGS) do
    local found = source:find(path:sub(-#ending):lower() == ending and path or path .. ending, place)
    if found then return found end
  end
  return nil
end

---Loads a settings file's texture, or warns of why it cannot.
---@param file tephra.fx.Settings
---@param source tephra.fx.Source
---@param relative string The settings file.
---@param load fun(path: string): any, string?
---@return any texture What `load` gave.
function settings.texture(file, source, relative, load)
  local name = file.texture_name
  if not name then return nil end
  local place = { file = source:show(relative), line = file.texture_line }
  local function warn(format, ...)
    local message = ("the texture %s " .. format):format(names.describe(name), ...)
    native.report("warning", at(place.file, place.line, message))
  end
  local function beside(image) return find_image(source, (relative:match("^.*[/\\]") or "") .. image, place) end

  local leaf = name:match("[^/\\]*$")
  local exact = not name:find("^[/\\]") and beside(name)
  local path = exact or beside(leaf) or beside(leaf:gsub("%.%w+$", ""))
  if not path then
    local cause = name:lower():find("%.dds$") and "is a DDS file (save it as a PNG beside this one)" or "is missing"
    return warn("%s, so the default sprite is drawn", cause)
  end
  local texture, fault = load(path)
  if not texture then return warn("cannot be loaded, so the default sprite is drawn: %s", fault) end
  if not exact then warn("cannot be used as named, so %s is drawn", names.describe(path)) end
  return texture
end

return settings
