-- Works out which element of a settings file holds which setting. The course's readers go by position and ignore
-- names, so a name is trusted where it is known, and a position where it is not.
local dialects = {}

---@class tephra.fx.Element
---@field name string
---@field text string
---@field line integer
---@field is_attribute boolean
---@field [integer] tephra.fx.Element Its attributes, then its elements.

---@param text string
---@return string[]
local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do list[#list + 1] = word end
  return list
end

local SPEEDS = " MinHorizontalVelocity MaxHorizontalVelocity MinVerticalVelocity MaxVerticalVelocity Gravity "
local LOOKS = " MinColor MaxColor MinRotateSpeed MaxRotateSpeed MinStartSize MaxStartSize MinEndSize MaxEndSize"
local EARLY = " MaxParticles Duration DurationRandomness EmitterVelocitySensitivity" .. SPEEDS .. "EndVelocity" .. LOOKS
local LATE = "BlendState Loop TextureFile MaxParticles ReadyTime ReadyRandomTime StartVelocity EndVelocity" .. SPEEDS

-- Each dialect's elements, in order.
local XNA = words("BlendState TextureName" .. EARLY)
local COURSE = { words("BlendState TextureFile" .. EARLY), words(LATE .. LOOKS), words(LATE .. "ColorAmount" .. LOOKS) }

-- A setting that has two names goes by the second of them here.
local ALIASES = {
  TextureName = "TextureFile", ReadyTime = "Duration", ReadyRandomTime = "DurationRandomness",
  EmitterVelocitySensitivity = "StartVelocity",
}

---@param name string
---@return string key Without its letter case, namespace and separators.
function dialects.key(name)
  return (name:gsub("^.*:", ""):gsub("[-_]", ""):lower())
end

---Each setting, by the key of each of its names.
---@type table<string, string>
local SETTINGS = {}
for _, layout in ipairs({ XNA, unpack(COURSE) }) do
  for _, name in ipairs(layout) do SETTINGS[dialects.key(name)] = ALIASES[name] or name end
end
SETTINGS[dialects.key("BlendSDurationtate")] = "Duration" -- A slip in the course that many files have copied.

---@param element tephra.fx.Element
---@return string?
local function setting_of(element)
  return SETTINGS[dialects.key(element.name)]
end

---@param parent tephra.fx.Element
---@return tephra.fx.Element[] children Its elements, and those of its attributes that are settings.
local function children_of(parent)
  local children = {}
  for _, child in ipairs(parent) do
    if not child.is_attribute or setting_of(child) then children[#children + 1] = child end
  end
  return children
end

---@param element tephra.fx.Element
---@param found tephra.fx.Element[]
---@return tephra.fx.Element[] found The outermost elements that hold a setting.
local function find_holders(element, found)
  for _, child in ipairs(element) do
    if setting_of(child) then
      found[#found + 1] = element
      return found
    end
  end
  for _, child in ipairs(element) do find_holders(child, found) end
  return found
end

---@param root tephra.fx.Element
---@param children tephra.fx.Element[]
---@return string[] layout
local function choose_layout(root, children)
  local present = {}
  for _, child in ipairs(children) do present[dialects.key(child.name)] = true end
  local family = dialects.key(root.name)
  if family == "xnacontent" or (family ~= "particle" and present.texturename) then return XNA end
  local best, highest = COURSE[1], 0
  for _, layout in ipairs(COURSE) do
    local score = #layout == #children and 0.5 or 0
    for _, name in ipairs(layout) do score = score + (present[dialects.key(name)] and 1 or 0) end
    if score > highest then best, highest = layout, score end
  end
  return best
end

---@param children tephra.fx.Element[]
---@param layout string[]
---@return table<string, tephra.fx.Element> found Of two with one name, the first, unless the other is in its place.
local function match_names(children, layout)
  local found = {}
  for position, child in ipairs(children) do
    local setting = setting_of(child)
    if setting and (not found[setting] or setting == (ALIASES[layout[position]] or layout[position])) then
      found[setting] = child
    end
  end
  return found
end

---Lets each element that is left over stand for the missing one that follows its predecessor, or has its position,
---if its value suits that one.
---@param found table<string, tephra.fx.Element>
---@param children tephra.fx.Element[]
---@param layout string[]
---@param suits fun(element: tephra.fx.Element, setting: string): boolean
---@param warn fun(line: integer, message: string)
local function match_positions(found, children, layout, suits, warn)
  local order, places = {}, {}
  for position, name in ipairs(layout) do
    order[position] = ALIASES[name] or name
    places[order[position]] = position
  end
  local function if_open(position, child)
    return order[position] and not found[order[position]] and suits(child, order[position]) and position
  end

  local previous = 0
  for position, child in ipairs(children) do
    local setting = setting_of(child)
    local place = if_open(previous + 1, child) or if_open(position, child)
    if setting and found[setting] == child then
      previous = places[setting] or previous
    elseif place then
      found[order[place]], previous = child, place
      -- ColorAmount is optional, so any surplus element in its place makes the count come out right.
      if place ~= position or #children ~= #layout or order[place] == "ColorAmount" then
        warn(child.line, ("<%s> is read as <%s>, which belongs there"):format(child.name, layout[place]))
      end
    else
      warn(child.line, ("<%s> is ignored: %s"):format(child.name, setting and "it is a repeat" or "it is no setting"))
    end
  end
end

---@param root tephra.fx.Element
---@param suits fun(element: tephra.fx.Element, setting: string): boolean Whether the value could be the setting's.
---@param warn fun(line: integer, message: string)
---@return table<string, tephra.fx.Element>? found By setting. Nil if this is no settings file.
---@return "xna"|"course"? family
function dialects.match(root, suits, warn)
  local holders = find_holders(root, {})
  if holders[2] then warn(holders[2].line, "only the file's first set of settings is read") end
  local holder = holders[1] or root
  local children = children_of(holder)
  local layout = choose_layout(root, children)
  if not holders[1] and not (dialects.key(root.name) == "particle" and #children == #layout) then return nil end

  local found = match_names(children, layout)
  match_positions(found, children, layout, suits, warn)
  for _, name in ipairs(layout) do
    if not found[ALIASES[name] or name] and name ~= "ColorAmount" then
      warn(holder.line, ("<%s> is absent, so it takes its default"):format(name))
    end
  end
  return found, layout == XNA and "xna" or "course"
end

return dialects
