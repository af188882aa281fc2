-- Turns a text file, as editors really save it, into UTF-8 with "\n" line ends.
local text = {}

---@param code integer
---@return string
local function encode(code)
  if code < 0x80 then return string.char(code) end
  local bytes, room = "", 0x40
  while code >= room do
    bytes = string.char(0x80 + code % 0x40) .. bytes
    code, room = math.floor(code / 0x40), room / 2
  end
  return string.char(0x100 - 2 * room + code) .. bytes
end

---@param bytes string
---@param big_endian boolean
---@return string
local function from_utf16(bytes, big_endian)
  local parts, lead = {}, nil
  for index = 1, #bytes - 1, 2 do
    local first, second = bytes:byte(index, index + 1)
    local unit = big_endian and first * 256 + second or second * 256 + first
    if unit < 0xD800 or unit > 0xDFFF then
      parts[#parts + 1] = encode(unit)
    elseif unit >= 0xDC00 then
      parts[#parts + 1] = encode(lead and 0x10000 + (lead - 0xD800) * 0x400 + unit - 0xDC00 or 0xFFFD)
    end
    lead = unit >= 0xD800 and unit < 0xDC00 and unit or nil
  end
  return table.concat(parts)
end

-- Characters 0x80 to 0x9F of Windows-1252. The rest of it is Latin-1.
local WINDOWS_1252 = {
  0x20AC, 0x81, 0x201A, 0x192, 0x201E, 0x2026, 0x2020, 0x2021, 0x2C6, 0x2030, 0x160, 0x2039, 0x152, 0x8D, 0x17D, 0x8F,
  0x90, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014, 0x2DC, 0x2122, 0x161, 0x203A, 0x153, 0x9D, 0x17E, 0x178,
}

---@param run string Bytes that are all above 127.
---@return string? replacement Nil if they are UTF-8 already.
local function from_windows_1252(run)
  local rest = run:gsub("[\194-\223][\128-\191]", ""):gsub("[\224-\239][\128-\191][\128-\191]", "")
    :gsub("[\240-\244][\128-\191][\128-\191][\128-\191]", "")
  if rest == "" then return nil end
  return (run:gsub(".", function(byte) return encode(WINDOWS_1252[byte:byte() - 127] or byte:byte()) end))
end

---@param bytes string
---@return string
local function to_utf8(bytes)
  if bytes:find("^\255\254") or bytes:find("^%Z%z") then return from_utf16(bytes, false) end
  if bytes:find("^\254\255") or bytes:find("^%z%Z") then return from_utf16(bytes, true) end
  return (bytes:gsub("[\128-\255]+", from_windows_1252))
end

---@param bytes string
---@return string? text, string? fault
function text.decode(bytes)
  if bytes:find("^\27L") then return nil, "is compiled Lua; only source text is accepted" end
  if bytes:find("^\255\254%z%z") or bytes:find("^%z%z\254\255") then return nil, "is UTF-32; save it as UTF-8" end
  local decoded = to_utf8(bytes)
  local first, last = 1, #decoded
  while decoded:sub(first, first + 2) == "\239\187\191" do first = first + 3 end
  while decoded:byte(last) == 0 or decoded:byte(last) == 26 do last = last - 1 end -- padding, or DOS's end mark
  decoded = decoded:sub(first, last)
  if decoded:find("\0", 1, true) then return nil, "is not a text file" end
  return (decoded:gsub("\r\r?\n", "\n"):gsub("\r", "\n"))
end

return text
