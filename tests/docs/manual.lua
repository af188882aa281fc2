-- Checks a page of the manual. "Samples in the manual" in docs/development.md has the rules.
local t = require("harness")
local desk = require("desk")
local lua_samples = require("lua_samples")
local markdown = require("markdown")

local manual = {}

local function run_shell(sample)
  desk.supply(sample.text)
  desk.run(sample.text, sample.words)
end

-- For each language: the words that its fence may have besides `from`, and how a sample is run.
local RULES = {
  text = { words = "output", run = function(sample)
    if sample.words.output then t.contains(desk.output, sample.text) end
  end },
  lua = { words = "file host mount trusted emitters emitter modules module update destructible", run = function(sample)
    if sample.words.host then lua_samples.host(sample) else lua_samples.pack(sample) end
  end },
  c = { words = "file program declarations display", run = require("c_samples") },
  json = { words = "file", run = lua_samples.manifest },
  xml = { words = "file", run = lua_samples.settings },
  sh = { words = "display fails", run = run_shell },
  bat = { words = "", run = function(sample)
    run_shell { text = sample.text:gsub("%S*tephra%.exe", "tephra"), words = {} }
  end },
  cmake = { words = "file", run = function(sample) assert(sample.words.file, "it needs file= or from=") end },
}

-- The sample's lines must stand in that file, in order. The file has tests of its own.
local function match_source(sample)
  local source = "\n" .. assert(t.read(t.root .. sample.words.from), "there is no such file"):gsub("\n +", "\n")
  local from = 1
  for line in sample.text:gmatch("%S[^\n]*") do
    from = assert(select(2, source:find("\n" .. line .. "\n", from, true)), "the file lacks this line: " .. line)
  end
end

local function check_sample(sample, page)
  local rule = assert(RULES[sample.language], "no rule covers its language: see docs/development.md")
  for word in pairs(sample.words) do
    assert((" from " .. rule.words .. " "):find(" " .. word .. " ", 1, true), "no rule knows the word " .. word)
  end
  if sample.words.file then t.file(sample.words.file, sample.text) end
  if sample.words.from then match_source(sample) else rule.run(sample, page) end
end

local function exists(path)
  local file = io.open(path)
  return file and file:close()
end

local function check_link(link, page)
  if link.target:find("^https?://") then return end
  local file, anchor = link.target:match("^([^#]*)#?(.*)$")
  local path = file == "" and page.path or page.path:gsub("[^/]*$", "") .. file
  assert(exists(path), "there is no " .. file)
  assert(anchor == "" or markdown.read(path).anchors[anchor], "no heading has the anchor " .. link.target)
end

local FOLDERS = { "bindings", "cmake", "content", "docs", "engine", "scripts", "shaders", "tests", "tools" }

-- A path in the checkout, unless it has a placeholder in capitals.
local function check_span(span)
  for _, folder in ipairs(FOLDERS) do
    if span.text:find("^" .. folder .. "/[%l%d_./]+$") then
      assert(exists(t.root .. span.text), "there is no " .. span.text)
    end
  end
end

---Runs inside a case. Returns the faults, each as "page:line: why".
function manual.check(path)
  local page, faults = markdown.read(path), {}
  page.path, page.name = path, path:match("[^/]*$")
  local function check_all(list, check)
    for _, item in ipairs(list) do
      local ok, why = pcall(check, item, page)
      if not ok then table.insert(faults, ("%s:%d: %s"):format(page.name, item.line, why)) end
    end
  end
  check_all(page.links, check_link)
  check_all(page.spans, check_span)
  desk.enter()
  check_all(page.samples, check_sample)
  desk.leave()
  return faults
end

return manual
