-- Turns the window's input into events.
local ffi = require("ffi")
local names = require("tephra.common.names")
local check = require("tephra.host.check")
local native = require("tephra.player.native")

local input = {}

---@class tephra.player.Event
---@field type "press"|"repeat"|"release"|"text"|"motion"|"wheel"
---@field key string? Of a press, a repeat or a release: "w", "7", "space", "left", "f1", "mouse_left" and so on.
---@field text string? The character that was typed, as UTF-8.
---@field x number With `y`, the cursor, in the units of the HUD.
---@field y number
---@field dx number With `dy`, how far the cursor moved, or the wheel in notches: right and down.
---@field dy number
---@field shift boolean
---@field control boolean

local C = ffi.C --[[@as any]]
local TYPES = {
  [C.TP_INPUT_PRESS] = "press", [C.TP_INPUT_REPEAT] = "repeat", [C.TP_INPUT_RELEASE] = "release",
  [C.TP_INPUT_CHARACTER] = "text", [C.TP_INPUT_MOTION] = "motion", [C.TP_INPUT_WHEEL] = "wheel",
}

local KEYS = {}
for name in ([[space escape enter tab backspace insert delete right left down up page_up page_down home end left_shift
  right_shift left_control right_control left_alt right_alt mouse_left mouse_right mouse_middle]]):gmatch("%S+") do
  KEYS[name] = true
end
for number = 1, 25 do KEYS["f" .. number] = true end
for code = 33, 126 do KEYS[string.char(code):lower()] = true end

---A key that no keyboard has would otherwise just never be held.
---@param key any
---@return string
local function checked(key)
  if not KEYS[key] then check.fail("there is no key %s%s", names.describe(key), names.suggest(key, KEYS)) end
  return key
end
input.checked = checked

---@param code integer
---@return string
local function utf8_of(code)
  local text, room = "", 0x80
  while code >= room do
    text, code, room = string.char(0x80 + code % 64) .. text, math.floor(code / 64), math.min(room, 0x40) / 2
  end
  return string.char(code + (text == "" and 0 or 0x100 - 2 * room)) .. text
end

---@return tephra.player.Event? event Nil after the frame's last.
local function poll()
  local raw = native.calls.poll(native.studio)
  if raw == nil then return nil end
  local kind, key, scale = TYPES[tonumber(raw.kind)], ffi.string(raw.key), native.calls.screen(native.studio).scale
  local unit = kind == "motion" and scale or 1
  return {
    type = kind, key = key ~= "" and key or nil, text = kind == "text" and utf8_of(raw.character) or nil,
    x = raw.x / scale, y = raw.y / scale, dx = raw.right / unit, dy = raw.down / unit,
    shift = raw.shift, control = raw.control,
  }
end
input.poll = poll

return input
