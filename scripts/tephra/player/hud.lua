-- Text and rectangles over the scene.
local forms = require("tephra.common.forms")
local check = require("tephra.host.check")
local new = require("tephra.host.native").new
local native = require("tephra.player.native")

local calls, studio = native.calls, native.studio

---Lengths are from the top left, in pixels of the font. Its lines are 11 apart, and it grows with the window.
---@class tephra.player.Hud
---@field width number
---@field height number
---@field _is_drawing boolean Internal.
local Hud = {}
Hud.__index = Hud

local LINE_HEIGHT = 11
local ink = new("tephra_color")

---@param linear number
---@return number
local function to_srgb(linear)
  return linear <= 0.0031308 and 12.92 * linear or 1.055 * linear ^ (1 / 2.4) - 0.055
end

---@param self tephra.player.Hud
---@param color any
local function dip(self, color)
  check.self(self, Hud, "HUD")
  if not self._is_drawing then check.fail("the HUD can be drawn on only inside `draw`") end
  local r, g, b, a = forms.color(color == nil and "#fff" or color)
  if not r then check.fail("color %s", g) end
  ink.r, ink.g, ink.b, ink.a = to_srgb(r --[[@as number]]), to_srgb(g), to_srgb(b), a
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param color? tephra.ColorLike White by default.
function Hud:rect(x, y, width, height, color)
  dip(self, color)
  calls.fill(studio, check.type(x, "number", "x"), check.type(y, "number", "y"), check.type(width, "number", "width"),
    check.type(height, "number", "height"), ink)
end

---@class tephra.player.TextOptions
---@field color? tephra.ColorLike White by default.
---@field size? number Times the usual.
---@field align? "left"|"center"|"right" Which part of each line is at `x`.

local TEXT_OPTIONS = { color = "any", size = "number", align = "any" }
local ALIGNMENTS = { left = 0, center = 0.5, right = 1 }

---The font has ASCII only, and shows a question mark for any other character.
---@param x number
---@param y number
---@param text string|number
---@param options? tephra.player.TextOptions
---@return number y Beneath its last line.
function Hud:text(x, y, text, options)
  options = check.options(options, "text", TEXT_OPTIONS)
  dip(self, options.color)
  local size, share = options.size or 1, check.choice(options.align or "left", "align", ALIGNMENTS)
  if size <= 0 then check.fail("size must be above 0, not %s", size) end
  check.type(x, "number", "x")
  check.type(y, "number", "y")
  for line in (check.string(type(text) == "number" and tostring(text) or text, "the text") .. "\n"):gmatch("(.-)\n") do
    calls.write(studio, x - share * size * calls.text_width(line), y, size, ink, line)
    y = y + LINE_HEIGHT * size
  end
  return y
end

---@param text string One line, at the usual size.
---@return number
function Hud:text_width(text)
  check.self(self, Hud, "HUD")
  return calls.text_width(check.string(text, "the text"))
end

return setmetatable({ width = 0, height = 0, _is_drawing = false }, Hud)
