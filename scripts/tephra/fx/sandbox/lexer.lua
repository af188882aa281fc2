-- Splits Lua source into words, marks and strings.
local lexer = {}

local byte, find, match = string.byte, string.find, string.match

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

---What a token that starts with each byte can be. Looking it up saves trying every pattern at every token.
local CLASSES = {}
for code = 0, 255 do
  local letter = string.char(code)
  CLASSES[code] = letter:find("%s") and "blank" or letter:find("[%a_\128-\255]") and "word" or letter
end
local LONG_MARKS = {
  ["."] = "^%.%.?%.?", [":"] = "^::?", ["="] = "^==?", ["~"] = "^~=?", ["<"] = "^<=?", [">"] = "^>=?",
}

local KEYWORDS = {}
for keyword in ([[and break do else elseif end false for function if in local nil not or repeat return then true until
  while]]):gmatch("%a+") do KEYWORDS[keyword] = true end

---@param source string
---@param start integer
---@return integer last, string? kind "<name>", "<number>", "<string>" or the token. Nil for blanks and comments.
local function scan(source, start)
  local class = CLASSES[byte(source, start)]
  if class == "blank" then return (select(2, find(source, "^%s+", start))) end
  if class == "word" then
    local word = match(source, "^[%w_\128-\255]+", start)
    return start + #word - 1, KEYWORDS[word] and word or "<name>"
  end
  if class == "-" and find(source, "^%-%-", start) then
    return long_bracket_end(source, start + 2) or find(source, "[\r\n]", start) or #source
  end
  local last = (class == "'" or class == '"') and quote_end(source, start)
    or class == "[" and long_bracket_end(source, start)
  if last then return last, "<string>" end
  local is_number = class >= "." and class <= "9" and find(source, "^%.?%d", start)
  if is_number then return number_end(source, start), "<number>" end
  local mark = LONG_MARKS[class] and match(source, LONG_MARKS[class], start) or class
  return start + #mark - 1, mark
end

---@param source string
---@param most integer It gives up after one more token than this.
---@return string[] kinds, integer[] firsts, integer[] lasts The last kind is "<eof>".
function lexer.split(source, most)
  local kinds, firsts, lasts, start, count = {}, {}, {}, 1, 1
  while start <= #source and count <= most + 1 do
    local last, kind = scan(source, start)
    if kind then kinds[count], firsts[count], lasts[count], count = kind, start, last, count + 1 end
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
    local last, kind = scan(source, start)
    local quoted = kind == "<string>"
    local text = kind and (quoted and source:sub(start + 1, last - 1) or source:sub(start, last))
    if text then tokens[#tokens + 1] = { text = text, line = line, quoted = quoted } end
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
    local last, kind = scan(source, start)
    local part = source:sub(start, last)
    parts[#parts + 1] = kind == "<string>" and part or part:gsub("\194\160", " ")
    start = last + 1
  end
  return table.concat(parts)
end

return lexer
