-- luajit tools/bench_report.lua ROOT [RESULTS...]
-- Takes the files that `tephra_bench --results` wrote into the record, then redraws the chart and the tables of
-- docs/performance.md from that.
local ROOT = assert(table.remove(arg, 1), "usage: bench_report.lua ROOT [RESULTS...]")
local RECORD, PAGE = ROOT .. "/tests/bench/results.tsv", ROOT .. "/docs/performance.md"
local CHART = ROOT .. "/docs/images/performance.svg"
local VERSION = "tephra_bench 1"
local COLUMNS = { "case", "measure", "tephra", "peer", "ratio", "target", "margin", "verdict", "cpu", "gpu" }
local VERDICTS = { [""] = true, met = true, MISSED = true, skipped = true }

---@alias Row table<string, string> By the names in COLUMNS.

---@param message string
---@param ... any
local function fail(message, ...)
  io.stderr:write("bench_report: ", message:format(...), "\n")
  os.exit(1)
end

---@param path string
---@return string
local function read(path)
  local file, fault = io.open(path, "rb")
  local text = file and file:read("*a") or fail("%s", fault or path .. " is not a file")
  if file then file:close() end
  return (text:gsub("^\239\187\191", ""):gsub("\r\n", "\n"))
end

---@param path string
---@param text string
local function write(path, text)
  local file = io.open(path, "wb")
  if not (file and file:write(text) and file:close()) then fail("cannot write %s", path) end
end

-- The record

---@param path string
---@return Row[]
local function read_results(path)
  local rows, number = {}, 0
  for line in (read(path) .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    if number == 1 and line ~= VERSION then fail('%s:1: results start with "%s"', path, VERSION) end
    if number > 2 and line ~= "" then
      local row, count = {}, 0
      for field in (line .. "\t"):gmatch("(.-)\t") do
        count = count + 1
        row[COLUMNS[count] or count] = field
      end
      row.gpu = row.gpu or "" -- An editor may have trimmed the line.
      if count < #COLUMNS - 1 or count > #COLUMNS then
        fail("%s:%d: a row has %d fields, not %d", path, number, #COLUMNS, count)
      end
      if not VERDICTS[row.verdict] then fail('%s:%d: "%s" is no verdict', path, number, row.verdict) end
      rows[#rows + 1] = row
    end
  end
  return rows
end

---A case that was run again replaces its rows, but where it skipped one the earlier figure stays.
---@param record Row[]
---@param fresh Row[]
---@return Row[]
local function merge(record, fresh)
  local rerun, earlier, merged = {}, {}, {}
  for _, row in ipairs(fresh) do rerun[row.case] = true end
  for _, row in ipairs(record) do
    earlier[row.case .. "\t" .. row.measure] = row
    if not rerun[row.case] then merged[#merged + 1] = row end
  end
  for _, row in ipairs(fresh) do
    merged[#merged + 1] = row.verdict == "skipped" and earlier[row.case .. "\t" .. row.measure] or row
  end
  return merged
end

---@param rows Row[]
---@return string
local function show_results(rows)
  local lines = { VERSION, table.concat(COLUMNS, "\t") }
  for _, row in ipairs(rows) do
    local fields = {}
    for index, column in ipairs(COLUMNS) do fields[index] = row[column] end
    lines[#lines + 1] = table.concat(fields, "\t")
  end
  return table.concat(lines, "\n") .. "\n"
end

-- The page

local BLOCK = "(<!%-%- figures: ([^\n]-) %-%->\n).-(<!%-%- end %-%->)"

---@param rows Row[]
---@param cases string Their names, with spaces between.
---@return Row[] chosen In the order of `cases`.
local function rows_of(rows, cases)
  local chosen = {}
  for case in cases:gmatch("%S+") do
    for _, row in ipairs(rows) do
      if row.case == case then chosen[#chosen + 1] = row end
    end
  end
  return chosen
end

---@param rows Row[]
---@param page string
---@return Row[] sorted As the page has them.
local function in_page_order(rows, page)
  local cases = " "
  for _, names in page:gmatch(BLOCK) do cases = cases .. names .. " " end
  for _, row in ipairs(rows) do
    if not cases:find(" " .. row.case .. " ", 1, true) then
      fail('%s has no place for the case "%s": add it to a "<!-- figures: ... -->" line', PAGE, row.case)
    end
  end
  return rows_of(rows, cases)
end

---@param lines string[][] The first is the heading.
---@return string
local function markdown_table(lines)
  local text = {}
  for index, cells in ipairs(lines) do
    text[index] = "|"
    for _, cell in ipairs(cells) do text[index] = text[index] .. (cell == "" and " |" or " " .. cell .. " |") end
  end
  table.insert(text, 2, "|" .. (" --- |"):rep(#lines[1]))
  return table.concat(text, "\n") .. "\n"
end

---Gives each row that was measured the letter of its `machine`.
---@param rows Row[]
---@return string[][] lines A table of them.
local function name_machines(rows)
  local lines, by_cpu = { { "Machine", "Processor and path", "OpenGL device" } }, {}
  for _, row in ipairs(rows) do
    if row.verdict ~= "skipped" then
      local line = by_cpu[row.cpu]
      if not line or (row.gpu ~= "" and line[3] ~= "" and line[3] ~= row.gpu) then
        line = { string.char(("A"):byte() + #lines - 1), row.cpu, "" }
        lines[#lines + 1], by_cpu[row.cpu] = line, line
      end
      row.machine, line[3] = line[1], row.gpu ~= "" and row.gpu or line[3]
    end
  end
  return lines
end

---@param rows Row[]
---@return string
local function show_figures(rows)
  local lines = { { "Case", "Measure", "Tephra", "Peer", "Ratio", "Target", "Machine" } }
  for _, row in ipairs(rows) do
    local target = row.verdict == "MISSED" and row.target .. ": **missed**" or row.target
    local figure = row.verdict == "skipped" and "Not measured" or row.tephra
    lines[#lines + 1] = { "`" .. row.case .. "`", row.measure, figure, row.peer, row.ratio, target, row.machine or "" }
  end
  return markdown_table(lines)
end

---@param rows Row[]
---@return string
local function show_misses(rows)
  local met, misses = 0, {}
  for _, row in ipairs(rows) do
    if row.verdict == "met" then met = met + 1 end
    if row.verdict == "MISSED" then misses[#misses + 1] = ("- `%s`: %s\n"):format(row.case, row.measure) end
  end
  if #misses == 0 then return ("All %d targets were met.\n"):format(met) end
  return ("Of %d targets, %d were met. Missed:\n\n%s"):format(met + #misses, met, table.concat(misses))
end

-- The chart

local WIDTH, TOP, LINE = 900, 76, 17 -- Pixels, as are the next two.
local LEFT, RIGHT = 450, 850 -- Of the plot.
local LEAST, MOST = 0.5, 16 -- Margins at its edges.
local COLORS = { met = "#2a7ab0", MISSED = "#d1361f" }

---@param margin number
---@return number x
local function place(margin)
  return LEFT + (RIGHT - LEFT) * math.log(math.min(math.max(margin, LEAST), MOST) / LEAST) / math.log(MOST / LEAST)
end

---@param x number
---@param y number
---@param style string Attributes.
---@param words string
---@return string
local function label(x, y, style, words)
  local escaped = words:gsub("[`&<>]", { ["`"] = "", ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  return ('<text x="%.1f" y="%.1f" %s>%s</text>'):format(x, y, style, escaped)
end

---A bar from the target to the figure. A target of "none" has no margin, and gets a dot.
---@param row Row
---@param y number Of the text.
---@return string
local function bar(row, y)
  local margin, color, missed = tonumber(row.margin), COLORS[row.verdict], row.verdict == "MISSED"
  local from, to = place(1), place(margin or 1)
  local shape = margin and ('<rect x="%.1f" y="%d" width="%.1f" height="11" fill="%s"/>')
    :format(math.min(from, to), y - 10, math.max(math.abs(to - from), 1), color)
    or ('<circle cx="%.1f" cy="%d" r="4" fill="%s"/>'):format(from, y - 4, color)
  local words = not margin and "" or margin > MOST and ("&gt; %d"):format(MOST) or ("%.2f"):format(margin)
  if missed or not margin then words = words .. (missed and " missed" or " met") end
  local ink = missed and ('fill="%s" font-weight="bold"'):format(color) or 'fill="#333"'
  return ('%s%s<text x="%.1f" y="%d" %s>%s</text>')
    :format(label(100, y, ink, row.measure), shape, math.max(from, to) + 7, y, ink, words)
end

---@param rows Row[]
---@return string svg
local function draw_chart(rows)
  local bars, y, case = {}, TOP, nil
  for _, row in ipairs(rows) do
    if COLORS[row.verdict] then
      if row.case ~= case then
        case, y = row.case, y + 6
        bars[#bars + 1] = ('<path d="M12 %dH%d" stroke="#e4e4e4"/>'):format(y - 14, WIDTH - 12)
          .. label(12, y, 'fill="#333" font-weight="bold"', case)
      end
      bars[#bars + 1], y = bar(row, y), y + LINE
    end
  end
  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11">')
      :format(WIDTH, y),
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(12, 24, 'fill="#111" font-size="15" font-weight="bold"', "Margin against each target"),
    label(12, 42, 'fill="#555"',
      "How many times worse each figure could be and still meet its target. Under 1 misses."),
  }
  local tick = LEAST
  while tick <= MOST do
    parts[#parts + 1] = ('<path d="M%.1f %dV%d" stroke="%s"/>'):format(place(tick), TOP - 10, y - 8,
      tick == 1 and "#333" or "#e4e4e4") .. label(place(tick), TOP - 15, 'fill="#555" text-anchor="middle"',
      tick == 1 and "target" or tick .. "×")
    tick = tick * 2
  end
  return table.concat(parts, "\n") .. "\n" .. table.concat(bars, "\n") .. "\n</svg>\n"
end

local page, rows = read(PAGE), read_results(RECORD)
for _, path in ipairs(arg) do rows = merge(rows, read_results(path)) end
rows = in_page_order(rows, page)
local machines = name_machines(rows)
write(RECORD, show_results(rows))
write(CHART, draw_chart(rows))
write(PAGE, (page:gsub(BLOCK, function(opening, names, ending)
  local text = names == "machines" and markdown_table(machines) or names == "misses" and show_misses(rows)
    or show_figures(rows_of(rows, names))
  return opening .. "\n" .. text .. "\n" .. ending
end)))
io.write(show_misses(rows))
