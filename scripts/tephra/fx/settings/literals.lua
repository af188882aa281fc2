-- Reads the text of a settings file's elements, as people of any locale write it. Each reader returns the value, or
-- nil and a phrase that follows the element's name. A phrase beside a value is a warning.
local names = require("tephra.common.names")

local literals = {}

local LARGEST = 1e9
local MARK_NAMES = { [","] = "comma", ["."] = "point" }

---The decimal marks, "." and ",", that a file uses where they can be nothing else.
---@alias tephra.fx.Marks table<string, true>

---@param text string
---@return string text With the spaces and minus signs of word processors made plain, and no space at either end.
function literals.tidy(text)
  text = text:gsub("\194\160", " "):gsub("\226\128\175", " ")
  local first = text:find("%S")
  return first and text:match("^.*%S", first) or ""
end

---@param text string
---@return boolean
local function could_be_thousands(text)
  return text:find("^[-+]?[1-9]%d?%d?[.,]%d%d%d$") ~= nil
end

---@param text string
---@return string
local function bare_number(text)
  return (text:gsub("\226\136\146", "-"):gsub("\226\128\147", "-"):gsub("([%d.])[fF]$", "%1"))
end

---Notes the decimal marks in an element's text.
---@param marks tephra.fx.Marks
---@param text string
function literals.note_marks(marks, text)
  for word in text:gsub("^[Pp][Tt]", ""):gsub("[Ss]$", ""):gmatch("[^%s;]+") do
    local number = bare_number(word)
    local mark = number:gsub("[eE][-+]?%d+$", ""):match("^[-+]?%d*([.,])%d+$")
    if mark and not could_be_thousands(number) then marks[mark] = true end
  end
end

---@param text string As in "1,500".
---@param form string With a place for the text, then for each of its two meanings.
---@return string
local function both_meanings(text, form)
  return form:format(names.describe(text), ("%g"):format(tonumber((text:gsub(",", ".")))), (text:gsub("[.,]", "")))
end

---"1,500" and "1.500" are both 1.5, with a warning unless the mark is the file's usual one.
---@param text string
---@param marks tephra.fx.Marks
---@return number?, string?
function literals.number(text, marks)
  local bare = bare_number(text)
  local digits = bare:gsub("[eE][-+]?%d+$", "")
  local number = digits:find("^[-+]?%d*[.,]?%d*$") and tonumber((bare:gsub(",", ".")))
  if not number then
    local mark = bare:find("^[-+]?%d+[.,' ]%d%d%d[%d.,' ]*$") and bare:match("[.,' ]")
    local hint = mark and (" (leave out the %s between thousands)"):format(MARK_NAMES[mark] or "gap") or ""
    return nil, ("must be a number, not %s%s"):format(names.describe(text), hint)
  end
  local usual = marks[","] and not marks["."] and "," or "."
  if could_be_thousands(bare) and not bare:find(usual, 1, true) then
    return number, both_meanings(bare, "is %s, which is read as %s and not as %s")
  end
  if math.abs(number) > LARGEST then return nil, ("must be from -1e9 to 1e9, not %s"):format(text) end
  return number == 0 and 0 or number
end

---@param text string
---@param marks tephra.fx.Marks
---@return number?, string?
function literals.whole(text, marks)
  local bare = bare_number(text)
  if could_be_thousands(bare) then
    return nil, both_meanings(bare, "is %s, which could be %s or %s: write the one that you mean")
  end
  local number, fault = literals.number(text, marks)
  if number and number % 1 ~= 0 then return nil, "must be a whole number, not " .. text end
  return number, fault
end

local BOOLEANS = { ["true"] = true, ["1"] = true, ["false"] = false, ["0"] = false }

---@param text string
---@return boolean?, string?
function literals.boolean(text)
  local value = BOOLEANS[text:lower()]
  return value, value == nil and "must be true or false, not " .. names.describe(text) or nil
end

-- The course's numbers and XNA's names.
local BLENDS = {
  ["0"] = "opaque", ["1"] = "additive", ["2"] = "alpha",
  opaque = "opaque", additive = "additive", nonpremultiplied = "alpha", alphablend = "premultiplied",
}

---@param text string
---@return string?, string?
function literals.blend(text)
  local blend = BLENDS[text:lower()]
  if blend then return blend end
  return nil, "must be 0, 1, 2, Opaque, Additive, NonPremultiplied or AlphaBlend, not " .. names.describe(text)
end

local UNITS = { { "D", 86400 }, { "T" }, { "H", 3600 }, { "M", 60 }, { "S", 1 } }

---@param text string What follows the P of an ISO 8601 duration, in which a mark is always a decimal one.
---@return number?
local function iso_seconds(text)
  local seconds, in_time = nil, false
  -- Years and months have no fixed length, so only none of them will do.
  text = text:gsub("^0+Y", ""):gsub("^0+M", "")
  for _, unit in ipairs(UNITS) do
    local amount, rest = text:match("^([%d.,]*)" .. unit[1] .. "(.*)$")
    if amount and unit[2] then
      local number = (in_time or unit[1] == "D") and tonumber((amount:gsub(",", ".")))
      if not number then return nil end
      seconds, text = (seconds or 0) + number * unit[2], rest
    elseif amount == "" then
      in_time, text = true, rest
    end
  end
  return text == "" and seconds or nil
end

---Seconds, or a duration such as PT1.5S or 00:00:01.5.
---@param text string
---@param marks tephra.fx.Marks
---@return number?, string?
function literals.seconds(text, marks)
  local hours, minutes, rest = text:match("^(%d+):(%d+):([%d.,]+)$")
  local iso = hours and ("T%sH%sM%sS"):format(hours, minutes, rest) or text:upper():match("^P(.*)$")
  if not iso then return literals.number(text, marks) end
  local seconds = iso_seconds(iso)
  return seconds, not seconds and "must be a duration such as PT1.5S, not " .. names.describe(text) or nil
end

---Commas separate only where they cannot be decimal ones: before a space, or when there is no other separator.
---@param text string
---@return string[]
function literals.split(text)
  local words = {}
  for word in text:gsub(",%s", " "):gmatch(text:find("[%s;]") and "[^%s;]+" or "[^,]+") do words[#words + 1] = word end
  return words
end

---@param text string AARRGGBB, or RRGGBB for an opaque colour.
---@return number[]? rgba
function literals.hex_color(text)
  local digits = text:gsub("^#", ""):gsub("^0[xX]", ""):match("^%x+$")
  if digits and #digits == 6 then digits = "FF" .. digits end
  if not digits or #digits ~= 8 then return nil end
  local function channel(index) return tonumber(digits:sub(2 * index - 1, 2 * index), 16) / 255 end
  return { channel(2), channel(3), channel(4), channel(1) }
end

return literals
