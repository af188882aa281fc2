-- Rewrites a pack's source so that it counts its own operations. Every line keeps its number. A trusted pack's counts
-- only its functions and loops, and only while a patch has to pay for them.
--
-- A function pays for all of its own text when it is entered, and a loop for its text on each pass, so the cost of a
-- pass is known here. Only `..`, `<` and `...` can take long by themselves, and they are measured as they run.
--
-- LuaJIT has already accepted the source, so this parser only has to follow it. What it cannot follow is refused.
local lexer = require("tephra.fx.sandbox.lexer")
local meter = require("tephra.fx.sandbox.meter")

local instrument = {}

---Starts the names that instrumented code uses.
instrument.PREFIX = "tephra_meter"

local LONGEST_JOIN = 8 -- Operands of `..` that are joined before the length is checked.

-- In operations. The dear tokens are those that can mean a metamethod or an allocation.
local PASS_COST, TOKEN_COST = 1, 1 / 8
local COSTS = { ["function"] = 4, ["{"] = 2, [".."] = 1 }
for token in (". : ( [ + - * / % ^"):gmatch("%S+") do COSTS[token] = 1 / 2 end

local UNARY_PRIORITY, JOIN_PRIORITY = 8, 5
local PRIORITIES = {
  ["or"] = 1, ["and"] = 2, ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["~="] = 3, ["=="] = 3, [".."] = JOIN_PRIORITY,
  ["+"] = 6, ["-"] = 6, ["*"] = 7, ["/"] = 7, ["%"] = 7, ["^"] = 10,
}
local ORDERINGS = { ["<"] = true, [">"] = true, ["<="] = true, [">="] = true }
local CONSTANTS = { ["<number>"] = true, ["<string>"] = true, ["nil"] = true, ["true"] = true, ["false"] = true }
local BLOCK_ENDS = { ["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true, ["<eof>"] = true }

---Text that is paid for as a whole: a function's or a loop's, without the functions and loops inside it.
---@class tephra.fx.Region
---@field cost number
---@field labels table<string, tephra.fx.Region> Where those lie that are behind, and in sight from its function.
---@field outer? tephra.fx.Region For a loop.

---@class tephra.fx.Parser
---@field source string
---@field path string
---@field trusted boolean
---@field cell string The name of tephra.fx.sandbox.meter's cell.
---@field kinds string[] With `firsts` and `lasts`, from lexer.split.
---@field firsts integer[]
---@field lasts integer[]
---@field at integer The next token.
---@field region tephra.fx.Region
---@field before table<integer, string> Text to put before a token.
---@field after table<integer, string>
---@field checks table<integer, tephra.fx.Region[]> What to pay for after a token.
local Parser = {}
Parser.__index = Parser

---@param cause string
function Parser:fail(cause)
  local line = select(2, self.source:sub(1, self.firsts[self.at]):gsub("\n", "")) + 1
  error(("%s:%d: %s"):format(self.path, line, cause), 0)
end

---@return string
function Parser:text()
  return self.source:sub(self.firsts[self.at], self.lasts[self.at])
end

---@param kind string
---@return boolean
function Parser:accept(kind)
  if self.kinds[self.at] ~= kind then return false end
  self.region.cost = self.region.cost + (COSTS[kind] or TOKEN_COST)
  self.at = self.at + 1
  return true
end

---@param kind string
function Parser:expect(kind)
  if not self:accept(kind) then self:fail(("only a trusted pack may use '%s' here"):format(self:text())) end
end

---Passes the tokens from `first` to the latest through one of the pack's helpers.
---@param first integer
---@param helper string
function Parser:wrap(first, helper)
  if self.trusted then return end
  self.before[first] = (" %s_helpers.%s(%s"):format(self.cell, helper, self.before[first] or "")
  self.after[self.at - 1] = (self.after[self.at - 1] or "") .. ")"
end

---@param outer? tephra.fx.Region Nil for a function.
---@return tephra.fx.Region previous
function Parser:open(outer)
  local previous = self.region
  self.region = { cost = PASS_COST, labels = outer and outer.labels or {}, outer = outer }
  return previous
end

---A block that starts by paying for the open region.
function Parser:paid_block()
  self.checks[self.at - 1] = { self.region }
  self:block()
end

function Parser:function_body()
  local previous = self:open()
  self:expect("(")
  while self:accept("<name>") or self:accept(",") or self:accept("...") do end
  self:expect(")")
  self:paid_block()
  self:expect("end")
  self.region = previous
end

function Parser:table()
  self:expect("{")
  while not self:accept("}") do
    if self:accept("[") then
      self:expression()
      self:expect("]")
      self:expect("=")
    elseif self.kinds[self.at + 1] == "=" then
      self:expect("<name>")
      self:expect("=")
    end
    self:expression()
    if not self:accept(",") then self:accept(";") end
  end
end

function Parser:expressions()
  repeat self:expression() until not self:accept(",")
end

---@return boolean found
function Parser:suffix()
  if self:accept(".") or self:accept(":") then
    self:expect("<name>")
  elseif self:accept("[") then
    self:expression()
    self:expect("]")
  elseif self:accept("(") then
    if self.kinds[self.at] ~= ")" then self:expressions() end
    self:expect(")")
  elseif self.kinds[self.at] == "{" then
    self:table()
  else
    return self:accept("<string>")
  end
  return true
end

function Parser:variable_or_call()
  if self:accept("(") then
    self:expression()
    self:expect(")")
  else
    self:expect("<name>")
  end
  while self:suffix() do end
end

function Parser:operand()
  local kind = self.kinds[self.at]
  if kind == "<number>" and not self.trusted and self:text():find("[IiLlUu]") then
    self:fail(("%s is an FFI number, which only a trusted pack may use"):format(self:text()))
  elseif kind == "<string>" and self.lasts[self.at] - self.firsts[self.at] > meter.LONG_STRING then
    self:expect(kind)
    self:wrap(self.at - 1, "sized")
  elseif CONSTANTS[kind] then
    self:expect(kind)
  elseif self:accept("...") then
    self:wrap(self.at - 1, "counted")
  elseif self:accept("function") then
    self:function_body()
  elseif kind == "{" then
    self:table()
  elseif self:accept("not") or self:accept("-") or self:accept("#") then
    self:expression(UNARY_PRIORITY)
  else
    self:variable_or_call()
  end
end

---@param first integer Where the operand before the first `..` starts.
function Parser:join(first)
  local starts = { first }
  while self:accept("..") do
    starts[#starts + 1] = self.at
    self:expression(JOIN_PRIORITY)
  end
  for index = 1, #starts - 1, LONGEST_JOIN do self:wrap(starts[index], "sized") end
end

---@param first integer
---@param last integer
---@return boolean
function Parser:is_number(first, last)
  return first == last and self.kinds[first] == "<number>"
end

---@param floor? integer It takes only operators of a higher priority.
function Parser:expression(floor)
  local first = self.at
  self:operand()
  while (PRIORITIES[self.kinds[self.at]] or 0) > (floor or 0) do
    local operator, middle = self.kinds[self.at], self.at
    if operator == ".." then
      self:join(first)
    else
      self:expect(operator)
      self:expression(PRIORITIES[operator])
    end
    if ORDERINGS[operator] and not (self:is_number(first, middle - 1) or self:is_number(middle + 1, self.at - 1)) then
      self:wrap(middle + 1, "sized")
    end
  end
end

---@type table<string, fun(self: tephra.fx.Parser)>
local statements = { [";"] = function() end, ["break"] = function() end }

---@param self tephra.fx.Parser
local function loop_body(self)
  self:expect("do")
  self:paid_block()
  self:expect("end")
  self.region = self.region.outer
end

statements["while"] = function(self)
  self:open(self.region)
  self:expression()
  loop_body(self)
end

statements["for"] = function(self)
  repeat self:expect("<name>") until not self:accept(",")
  if not self:accept("=") then self:expect("in") end
  self:expressions()
  self:open(self.region)
  loop_body(self)
end

statements["repeat"] = function(self)
  self:open(self.region)
  self:paid_block()
  self:expect("until")
  self:expression()
  self.region = self.region.outer
end

statements["do"] = function(self)
  self:block()
  self:expect("end")
end

statements["if"] = function(self)
  repeat
    self:expression()
    self:expect("then")
    self:block()
  until not self:accept("elseif")
  if self:accept("else") then self:block() end
  self:expect("end")
end

statements["function"] = function(self)
  repeat self:expect("<name>") until not (self:accept(".") or self:accept(":"))
  self:function_body()
end

statements["local"] = function(self)
  if self:accept("function") then return statements["function"](self) end
  repeat self:expect("<name>") until not self:accept(",")
  if self:accept("=") then self:expressions() end
end

statements["return"] = function(self)
  if not BLOCK_ENDS[self.kinds[self.at]] and self.kinds[self.at] ~= ";" then self:expressions() end
end

---@param hidden table<string, tephra.fx.Region|false> What each name meant before this block.
function Parser:label(hidden)
  local labels, name = self.region.labels, self:text()
  if hidden[name] == nil then hidden[name] = labels[name] or false end
  labels[name] = self.region
  self:expect("<name>")
  self:expect("::")
end

---A jump that may go backwards pays for the region that it lands in.
function Parser:jump()
  local start = self.at
  self:expect("<name>")
  local landing = self.region.labels[self:text()]
  if landing then self.checks[start - 1] = { landing, unpack(self.checks[start - 1] or {}) } end
  self:expect("<name>")
end

function Parser:block()
  local hidden = {}
  while not BLOCK_ENDS[self.kinds[self.at]] do
    local kind = self.kinds[self.at]
    if statements[kind] then
      self:expect(kind)
      statements[kind](self)
    elseif self:accept("::") then
      self:label(hidden)
    elseif self.kinds[self.at + 1] == "<name>" and self:text() == "goto" then -- It is not a reserved word.
      self:jump()
    else
      repeat self:variable_or_call() until not self:accept(",")
      if self:accept("=") then self:expressions() end
    end
  end
  for name, region in pairs(hidden) do self.region.labels[name] = region or nil end
end

---@param regions tephra.fx.Region[]
---@return string
function Parser:check(regions)
  local cost, cell = 0, self.cell
  for _, region in ipairs(regions) do cost = cost + region.cost end
  local check = (" %s.left = %s.left - %d if %s.left < 0 then %s_helpers.overdrawn() end ")
    :format(cell, cell, cost, cell, cell)
  return self.trusted and (" if %s.patched then%send "):format(cell, check) or check
end

---@return string
function Parser:rewrite()
  local parts, copied = { ("local %s, %s_helpers = ... return function(...)"):format(self.cell, self.cell) }, 0
  local function insert(offset, text)
    parts[#parts + 1] = self.source:sub(copied + 1, offset)
    parts[#parts + 1], copied = text, offset
  end
  for token = 0, self.at - 1 do
    if self.before[token] then insert(self.firsts[token] - 1, self.before[token]) end
    if self.after[token] then insert(self.lasts[token], self.after[token]) end
    if self.checks[token] then insert(self.lasts[token] or 0, self:check(self.checks[token])) end
  end
  insert(#self.source, "\nend")
  return table.concat(parts)
end

---@param source string
---@return string name One that the source does not have, with or without a suffix.
local function unused_name(source)
  local taken, number = {}, 0
  for digits in source:gmatch(instrument.PREFIX .. "(%d+)") do taken[digits] = true end
  while taken[tostring(number)] do number = number + 1 end
  return instrument.PREFIX .. number
end

---@param source string Valid Lua, with "\n" line ends.
---@param path string For messages.
---@param most integer Tokens.
---@param trusted boolean
---@return string? source A chunk that takes the cell and the pack's helpers, and returns the original.
---@return integer tokens If they are too many, there is no source.
function instrument.rewrite(source, path, most, trusted)
  source = source:gsub("^#[^\n]*", "")
  local kinds, firsts, lasts = lexer.split(source, most)
  if #kinds - 1 > most then return nil, #kinds - 1 end
  local parser = setmetatable({
    source = source, path = path, cell = unused_name(source), kinds = kinds, firsts = firsts, lasts = lasts, at = 1,
    before = {}, after = {}, checks = {}, trusted = trusted,
  }, Parser)
  parser:open()
  parser:paid_block()
  if kinds[parser.at] ~= "<eof>" then parser:expect("<eof>") end
  return parser:rewrite(), #kinds - 1
end

return instrument
