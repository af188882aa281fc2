-- Reads as much of Markdown as the manual uses.
local markdown = {}

-- As GitHub makes an anchor of a heading.
local function slug(heading)
  return (heading:gsub("%[(.-)%]%b()", "%1"):lower():gsub("[^%w _%-\128-\255]", ""):gsub(" ", "-"))
end

local function open_sample(info, number, indent)
  local sample = { line = number, words = {}, lines = {}, indent = #indent }
  for word in info:gmatch("%S+") do
    local key, value = word:match("^(%a+)=(.+)$")
    if sample.language then sample.words[key or word] = value or true else sample.language = word end
  end
  return sample
end

local function read_prose(page, line, number)
  local heading = line:match("^#+ (.*)")
  if heading then
    local anchor, repeats = slug(heading), 0
    while page.anchors[anchor] do
      repeats = repeats + 1
      anchor = slug(heading) .. "-" .. repeats
    end
    page.anchors[anchor] = true
  end
  for text in line:gmatch("`([^`]+)`") do table.insert(page.spans, { line = number, text = text }) end
  for target in line:gsub("`[^`]+`", ""):gmatch("%]%(([^)%s]+)%)") do
    table.insert(page.links, { line = number, target = target })
  end
end

---Returns { samples, links, spans, anchors }. A sample has `line`, `language`, `words` and `text`.
function markdown.read(path)
  local page, sample, number = { samples = {}, links = {}, spans = {}, anchors = {} }, nil, 0
  for line in io.lines(path) do
    number = number + 1
    local indent, info = line:match("^(%s*)```(.*)")
    if info and sample then
      sample.text = table.concat(sample.lines, "\n") .. "\n"
      table.insert(page.samples, sample)
      sample = nil
    elseif info then
      sample = open_sample(info, number, indent)
    elseif sample then
      table.insert(sample.lines, line:sub(sample.indent + 1))
    else
      read_prose(page, line, number)
    end
  end
  if sample then error(("%s:%d: the fence is never closed"):format(path, sample.line), 0) end
  return page
end

return markdown
