-- Writes a settings file as Lua.
local native = require("tephra.fx.native")
local settings = require("tephra.fx.settings")
local sources = require("tephra.fx.packs.source")

local import = {}

local LONGEST_NAME = 63
local LARGEST_IMAGE = 320 * 1024 * 1024
local ORDER = {
  "lifetime", "lifetime_randomness", "end_velocity", "gravity", "start_size", "end_size", "spin", "color",
  "color_amount",
}

local SCRIPT = [[
local fx = require("tephra")

fx.effect {
  name = %s,
  emitters = {
    fx.ring_emitter {
      %s
    },
  },
}
]]

---@param text string
---@return string literal On one line, so it is safe in a comment too.
local function quote(text)
  local function in_digits(bytes) return (bytes:gsub(".", function(byte) return ("\\%03d"):format(byte:byte()) end)) end
  -- Beyond ASCII, those are the controls, the no-break space, and the marks that reorder or break a line.
  return '"' .. text:gsub('["\\]', "\\%0"):gsub("%c", in_digits):gsub("\194[\128-\160]", in_digits)
    :gsub("\226[\128\129].", in_digits) .. '"'
end

---@param value tephra.fx.Plain
---@return string source It reads back as exactly the same numbers.
local function show(value)
  if type(value) == "number" then
    local short = ("%.15g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  end
  if value.min then return ("fx.range(%s, %s)"):format(show(value.min), show(value.max)) end
  local parts = {}
  for index, number in ipairs(value) do parts[index] = show(number) end
  return ("{ %s }"):format(table.concat(parts, ", "))
end

---@param module table
---@return string
local function show_module(module)
  if module[1][1] == "value" then
    local value = module[1][2]
    return (type(value) == "table" and "fx.%s %s" or "fx.%s(%s)"):format(module.name, show(value))
  end
  local parts = {}
  for index, setting in ipairs(module) do parts[index] = ("%s = %s"):format(setting[1], show(setting[2])) end
  return ("fx.%s { %s }"):format(module.name, table.concat(parts, ", "))
end

---@param file tephra.fx.Settings
---@param texture string?
---@return string[]
local function emitter_lines(file, texture)
  local lines = {}
  local function add(format, ...) lines[#lines + 1] = format:format(...) end

  local rate = file.births / file.period
  if rate % 1 == 0 then add("rate = %s,", show(rate)) else add("rate = %s / %s,", file.births, show(file.period)) end
  if file.total then add("total = %d,", file.total) end
  add("max = %d,", file.max)
  add('motion = "%s",', file.motion)
  if file.velocity[2] then
    add("velocity = {")
    for _, module in ipairs(file.velocity) do add("  %s,", show_module(module)) end
    add("},")
  else
    add("velocity = %s,", show_module(file.velocity[1]))
  end
  for _, key in ipairs(ORDER) do
    if file.values[key] then add("%s = %s,", key, show(file.values[key])) end
  end
  if file.texture_name and not texture then add("-- The texture %s could not be used.", quote(file.texture_name)) end
  add('render = fx.sprite { blend = "%s"%s },', file.blend, texture and ", texture = " .. quote(texture) or "")
  return lines
end

---@param stem string A file's name, less its ending.
---@return string name One that an effect can have.
local function effect_name(stem)
  local name = stem:gsub("[:%c]", "_")
  if #name > LONGEST_NAME then name = name:sub(1, LONGEST_NAME):gsub("[\194-\244][\128-\191]*$", "") end
  return name == "" and "effect" or name
end

---@param path string
---@return string script
local function convert(path)
  local source = sources.lone(path)
  local file, fault = settings.read(source, source.entry)
  if not file then error(fault, 0) end
  local texture = settings.texture(file, source, source.entry, function(image)
    local bytes, cause = source:read(image, LARGEST_IMAGE)
    if bytes then cause = native.image_fault(bytes, source:show(image)) end
    return not cause and image, cause
  end)
  local name = effect_name((source.entry:gsub("%.[^.]*$", "")))
  return SCRIPT:format(quote(name), table.concat(emitter_lines(file, texture), "\n      "))
end

---@param path string
---@return string script
function import.convert(path)
  local done, result = pcall(convert, path)
  sources.release()
  return done and result or error(result, 0)
end

---The script of the pack that a lone settings file is. It has one line, so its errors are at the file's first.
---@param name string
---@param relative string
---@return string? script Nil for any other file.
function import.wrapper(name, relative)
  if not relative:lower():find("%.xml$") then return nil end
  return ('local fx = require("tephra") fx.effect { name = %s, emitters = { fx.ring_emitter { settings = %s } } }')
    :format(quote(name), quote(relative))
end

return import
