-- Version numbers, and the conditions that a manifest puts on them.
local versions = {}

---@class tephra.fx.Version
---@field numbers integer[] One that is left out counts as 0.
---@field preview string[]? The dotted parts after a "-". A preview comes before its release.

---@alias tephra.fx.Condition {operator: string, version: tephra.fx.Version}

---The results of `compare` that each operator accepts.
local OPERATORS = {
  ["<"] = { [-1] = true }, ["<="] = { [-1] = true, [0] = true }, ["="] = { [0] = true }, ["=="] = { [0] = true },
  [">"] = { [1] = true }, [">="] = { [1] = true, [0] = true },
}

---@param text string As in "1.2", "v1.2.0" or "2.0.0-beta.1+7".
---@return tephra.fx.Version?
function versions.parse(text)
  local digits, rest = text:match("^[vV]?(%d[%d.]*)(.*)$")
  if not digits or (digits .. "."):find("..", 1, true) then return nil end
  rest = rest:gsub("%+[%w.-]+$", "")
  if rest ~= "" and not rest:find("^%-[%w.-]+$") then return nil end
  local numbers, preview = {}, {}
  for number in digits:gmatch("%d+") do numbers[#numbers + 1] = tonumber(number) end
  for part in rest:sub(2):gmatch("[^.]+") do preview[#preview + 1] = part end
  return { numbers = numbers, preview = preview[1] and preview or nil }
end

---@param a any
---@param b any
---@return integer
local function sign(a, b)
  return a < b and -1 or a > b and 1 or 0
end

---As in Semantic Versioning, a number comes before a word.
---@param a string[]
---@param b string[]
---@return integer
local function compare_previews(a, b)
  for index = 1, math.min(#a, #b) do
    local first, second = tonumber(a[index]:match("^%d+$")), tonumber(b[index]:match("^%d+$"))
    local result = first and second and sign(first, second) or first and -1 or second and 1 or sign(a[index], b[index])
    if result ~= 0 then return result end
  end
  return sign(#a, #b)
end

---@param a tephra.fx.Version
---@param b tephra.fx.Version
---@return integer sign -1 if `a` is the older, 0 or 1.
local function compare(a, b)
  for index = 1, math.max(#a.numbers, #b.numbers) do
    local result = sign(a.numbers[index] or 0, b.numbers[index] or 0)
    if result ~= 0 then return result end
  end
  if a.preview and b.preview then return compare_previews(a.preview, b.preview) end
  return a.preview and -1 or b.preview and 1 or 0
end

---@param text string As in ">= 1.0" or ">= 1.0 < 2". It may be empty.
---@return tephra.fx.Condition[]?
function versions.conditions(text)
  local conditions, at = {}, 1
  while at <= #text do
    local operator, number, following = text:match("^([<>=]+)%s*([^%s,<>=]+)[%s,]*()", at)
    local version = OPERATORS[operator] and versions.parse(number)
    if not version then return nil end
    conditions[#conditions + 1], at = { operator = operator, version = version }, following
  end
  return conditions
end

---@param text string A pack's version. One that gives none meets no condition.
---@param conditions tephra.fx.Condition[]
---@return boolean
function versions.meets(text, conditions)
  local version = versions.parse(text)
  for _, condition in ipairs(conditions) do
    if not (version and OPERATORS[condition.operator][compare(version, condition.version)]) then return false end
  end
  return true
end

return versions
