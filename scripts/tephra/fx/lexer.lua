-- Splits Lua source into words, marks and strings.
local lexer = {}

---@class tephra.fx.Token
---@field text string A string's text is without its quotes.
---@field line integer
---@field quoted boolean

---@param source string
---@param start integer
---@return integer? last Where the long bracket that opens at `start` closes.
local function long_bracket_end(source, start)
  local level = source:match("^%[(=*)%[", start)
  return level and (select(2, source:find("]" .. level .. "]", start, true)) or #source)
end

---@param source string
---@param start integer
---@return integer last
local function quote_end(source, start)
  local stops, at = "[\\" .. source:sub(start, start) .. "]", start - 1
  repeat
    at = source:find(stops, at + 2) or #source + 1
  until source:sub(at, at) ~= "\\"
  return at
end

---@param source string
---@param start integer
---@return integer last
local function number_end(source, start)
  local exponent, last = source:find("^0[Xx]", start) and "^[Pp][+-]" or "^[Ee][+-]", start - 1
  repeat
    last = select(2, source:find("^.[%w_.\128-\255]*", last + 1))
  until not source:find(exponent, last)
  return last
end

---@param source string
---@param start integer
---@return integer last, string? text, boolean? quoted The text is nil for blanks and comments.
local function scan(source, start)
  local last = select(2, source:find("^%s+", start))
  if last then return last end
  if source:find("^%-%-", start) then
    return long_bracket_end(source, start + 2) or source:find("[\r\n]", start) or #source
  end
  last = source:find("^['\"]", start) and quote_end(source, start) or long_bracket_end(source, start)
  if last then return last, source:sub(start + 1, last - 1), true end
  local word = source:find("^%.?%d", start) and source:sub(start, number_end(source, start))
    or source:match("^[%w_\128-\255]+", start) or source:match("^[=~<>]=", start) or source:match("^%.%.%.?", start)
    or source:match("^::", start) or source:sub(start, start)
  return start + #word - 1, word
end

local KEYWORDS = {}
for keyword in ([[and break do else elseif end false for function if in local nil not or repeat return then true until
  while]]):gmatch("%a+") do KEYWORDS[keyword] = true end

---A kind is "<name>", "<number>", "<string>", "<eof>" after the last, or else the token itself.
---@param source string
---@return string[] kinds, integer[] firsts, integer[] lasts
function lexer.split(source)
  local kinds, firsts, lasts, start, count = {}, {}, {}, 1, 1
  while start <= #source do
    local last, text, quoted = scan(source, start)
    if text then
      kinds[count] = quoted and "<string>" or KEYWORDS[text] and text or text:find("^%.?%d") and "<number>"
        or text:find("^[%a_\128-\255]") and "<name>" or text
      firsts[count], lasts[count], count = start, last, count + 1
    end
    start = last + 1
  end
  kinds[count], firsts[count], lasts[count] = "<eof>", #source + 1, #source
  return kinds, firsts, lasts
end

---@param source string
---@return tephra.fx.Token[]
function lexer.tokenize(source)
  local tokens, start, line = {}, 1, 1
  while start <= #source do
    local last, text, quoted = scan(source, start)
    if text then tokens[#tokens + 1] = { text = text, line = line, quoted = quoted or false } end
    line = line + select(2, source:sub(start, last):gsub("\n", ""))
    start = last + 1
  end
  return tokens
end

---Code pasted from a web page can have no-break spaces, which LuaJIT would take for letters of a name.
---@param source string
---@return string source With ordinary spaces for those, but inside strings.
function lexer.plain_spaces(source)
  if not source:find("\194\160", 1, true) then return source end
  local parts, start = {}, 1
  while start <= #source do
    local last, _, quoted = scan(source, start)
    local part = source:sub(start, last)
    parts[#parts + 1] = quoted and part or part:gsub("\194\160", " ")
    start = last + 1
  end
  return table.concat(parts)
end

return lexer
