-- Finds the line of a key inside a table constructor. Lua knows only where a call starts, so this reads the source,
-- and only when there is an error to report.
local lexer = require("tephra.fx.sandbox.lexer")

local lines = {}

local OPENERS = { ["{"] = 1, ["("] = 1, ["["] = 1, ["function"] = 1, ["if"] = 1, ["do"] = 1 }
local CLOSERS = { ["}"] = 1, [")"] = 1, ["]"] = 1, ["end"] = 1 }
local ENDINGS = {}
for ending in (", ; } end else elseif until"):gmatch("%S+") do ENDINGS[ending] = true end

---@param tokens tephra.fx.Token[]
---@param index integer
---@return string? text Nil for a string, which must not pass for punctuation.
local function mark(tokens, index)
  local token = tokens[index]
  return token and not token.quoted and token.text or nil
end

---@param tokens tephra.fx.Token[]
---@param index integer
---@return integer index Of what follows the field, or the `return`, that `index` is in.
local function field_end(tokens, index)
  local depth = 0
  while tokens[index] do
    local text = mark(tokens, index)
    if depth == 0 and ENDINGS[text] then break end
    depth = depth + (OPENERS[text] or 0) - (CLOSERS[text] or 0)
    index = index + 1
  end
  return index
end

---@param tokens tephra.fx.Token[]
---@param brace integer
---@param key any
---@return integer? field, integer? value Where the field with that key starts, and where its value does.
local function find_field(tokens, brace, key)
  local index, position = brace, 0
  while tokens[index + 1] and mark(tokens, index) ~= "}" do
    local field = index + 1
    if mark(tokens, field + 1) == "=" then
      if tokens[field].text == key then return field, field + 2 end
    elseif mark(tokens, field) == "[" then
      if tokens[field + 1].text == (type(key) == "number" and tostring(key) or key) then return field, field + 4 end
    elseif mark(tokens, field) ~= "}" then
      position = position + 1
      if position == key then return field, field end
    end
    index = field_end(tokens, field)
  end
  return nil
end

---@param tokens tephra.fx.Token[]
---@param brace integer
---@param path any[]
---@return integer depth, integer? line How many keys of the path were found, and the line of the last.
local function follow(tokens, brace, path)
  local line
  for depth, key in ipairs(path) do
    local field, value
    if mark(tokens, brace) == "{" then field, value = find_field(tokens, brace, key) end
    if not (field and value) then return depth - 1, line end
    line, brace = tokens[field].line, value
  end
  return #path, line
end

---LuaJIT gives a tail call the line on which it ends.
---@param tokens tephra.fx.Token[]
---@param last_line integer
---@return integer line
local function tail_call_start(tokens, last_line)
  for index, token in ipairs(tokens) do
    if token.line < last_line and mark(tokens, index) == "return" then
      if tokens[field_end(tokens, index) - 1].line == last_line then return token.line end
    end
  end
  return last_line
end

---@param source string Valid Lua.
---@param call tephra.fx.Place Of the call that took the table.
---@param path any[] Keys, from that table inwards.
---@return integer line The call's, if the table was not written there.
function lines.of_key(source, call, path)
  local tokens = lexer.tokenize(source)
  local line = call.tail and tail_call_start(tokens, call.line) or call.line
  local best, deepest = line, 0
  for index, token in ipairs(tokens) do
    local opens_call = mark(tokens, index - 1) == "(" and tokens[index - 1].line == line
    if mark(tokens, index) == "{" and (token.line == line or opens_call) then
      local depth, found = follow(tokens, index, path)
      if found and depth > deepest then best, deepest = found, depth end
    end
  end
  return best
end

---@param source string Valid Lua.
---@param first integer With `last`, the lines of a patch's function.
---@param last integer
---@param path any[] Keys.
---@return integer line The last that assigns to the innermost key that any does, or else `first`.
function lines.of_edit(source, first, last, path)
  local tokens, assigned = lexer.tokenize(source), {}
  for index, token in ipairs(tokens) do
    if token.line >= first and token.line <= last and mark(tokens, index + 1) == "=" then
      assigned[token.text] = token.line
    end
  end
  for depth = #path, 1, -1 do
    if assigned[path[depth]] then return assigned[path[depth]] end
  end
  return first
end

return lines
