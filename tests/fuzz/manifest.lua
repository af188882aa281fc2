-- What must hold of any pack.json.
local manifest = require("tephra.fx.packs.manifest")
local text = require("tephra.fx.packs.text")
local versions = require("tephra.fx.packs.versions")

local MARKS = { required = "", optional = "? ", conflict = "! " }

local function quote(value)
  return '"' .. value:gsub('[%c"\\]', function(byte) return ("\\u%04x"):format(byte:byte()) end) .. '"'
end

local function write(name, version, needs)
  local items = {}
  for index, need in ipairs(needs) do items[index] = quote(MARKS[need.kind] .. need.text) end
  return ('{ "name": %s, %s"depends": [%s] }')
    :format(quote(name), version == "" and "" or ('"version": %s, '):format(quote(version)), table.concat(items, ","))
end

local function holds(a, operator, b)
  return versions.meets(a, assert(versions.conditions(operator .. b)))
end

-- Dependencies are resolved by comparing versions, so they must have one order.
local function check_order(version, needs)
  local list = { version ~= "" and version or nil }
  for _, need in ipairs(needs) do
    for number in need.text:gmatch("[<>=]+%s*([^%s,<>=]+)") do list[math.min(#list + 1, 4)] = number end
  end
  local before = {}
  for _, a in ipairs(list) do
    before[a] = {}
    for _, b in ipairs(list) do before[a][b] = holds(a, "<", b) end
  end
  for _, a in ipairs(list) do
    for _, b in ipairs(list) do
      assert(holds(a, "=", b) == not (before[a][b] or before[b][a]) and not (before[a][b] and before[b][a]))
      for _, c in ipairs(list) do
        assert(before[a][c] or not (before[a][b] and before[b][c]), ("%s < %s < %s is no order"):format(a, b, c))
      end
    end
  end
end

return function(bytes)
  local json, fault = text.decode(bytes)
  if not json then return "fuzz/pack.json: " .. fault end
  local taken, name, version, needs = pcall(manifest.read, "fuzz/pack.json", json)
  if not taken then
    local line = assert(tonumber(name:match("^fuzz/pack%.json:(%d+): [^\n]*$")), name)
    assert(line >= 1 and line <= select(2, json:gsub("\n", "")) + 1, name)
    return name
  end
  local plain = write(name, version, needs)
  assert(write(manifest.read("plain", plain)) == plain, plain)
  check_order(version, needs)
  return nil
end
