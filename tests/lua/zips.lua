-- Writes and lists zips from the format's specification, without libzip, and can write any field wrongly.
local bit = require("bit")

local zips = {}

local function pack(size, value)
  local bytes = {}
  for index = 1, size do bytes[index], value = value % 256, math.floor(value / 256) end
  return string.char(unpack(bytes))
end

local function crc32(bytes)
  local crc = -1
  for index = 1, #bytes do
    crc = bit.bxor(crc, bytes:byte(index))
    for _ = 1, 8 do crc = bit.bxor(bit.rshift(crc, 1), bit.band(0xEDB88320, -bit.band(crc, 1))) end
  end
  return bit.bnot(crc) % 2 ^ 32
end

---A Deflate stream of one uncompressed block.
local function deflate(bytes) return "\1" .. pack(2, #bytes) .. pack(2, 0xFFFF - #bytes) .. bytes end

---Each entry is { name, bytes }, and may set `method`, `flags`, `crc`, `size`, `packed_size` and `link`. `count` is
---what the end record claims.
function zips.make(entries, count)
  local body, directory, offset = {}, {}, 0
  for index, entry in ipairs(entries) do
    local name, bytes, method = entry[1], entry[2] or "", entry.method or 8
    local data = method == 8 and deflate(bytes) or bytes
    local shared = "\20\0" .. pack(2, entry.flags or 0) .. pack(2, method) .. "\0\0\33\0"
      .. pack(4, entry.crc or crc32(bytes)) .. pack(4, entry.packed_size or #data) .. pack(4, entry.size or #bytes)
      .. pack(2, #name) .. "\0\0"
    body[index] = "PK\3\4" .. shared .. name .. data
    directory[index] = "PK\1\2\20" .. (entry.link and "\3" or "\0") .. shared .. ("\0"):rep(8)
      .. pack(2, entry.link and tonumber("120777", 8) or 0) .. pack(4, offset) .. name
    offset = offset + #body[index]
  end
  local listing = table.concat(directory)
  return table.concat(body) .. listing .. "PK\5\6\0\0\0\0" .. pack(2, count or #entries):rep(2) .. pack(4, #listing)
    .. pack(4, offset) .. "\0\0"
end

---The names in a zip that has no comment, in its order.
function zips.names(bytes)
  local function number(at) return bytes:byte(at) + 256 * bytes:byte(at + 1) end
  local function long(at) return number(at) + 65536 * number(at + 2) end
  local names, at = {}, long(#bytes - 5) + 1
  for index = 1, number(#bytes - 11) do
    names[index] = bytes:sub(at + 46, at + 45 + number(at + 28))
    at = at + 46 + number(at + 28) + number(at + 30) + number(at + 32)
  end
  return names
end

return zips
