-- Lists all that a program or a pack can depend on, a fact to a line: C's functions, constants and layouts, the
-- annotated Lua API, and the command's options.
local ffi = require("ffi")
local C = require("tephra.host").C

local surface = {}

local function trim(text) return (text:gsub("^%s+", ""):gsub("%s+$", "")) end

-- "(tephra_world *world, double dt)" becomes "(tephra_world *, double)".
local function without_names(parameters)
  return (parameters:gsub("%( ", "("):gsub("([ *])[%w_]+([,)])", "%1%2"):gsub(" ([,)])", "%1"))
end

local function add_members(add, struct, body)
  for declaration in body:gmatch("[^;]+") do
    local result, name, parameters = declaration:match("^ *(.-)%(%*([%w_]+)%)(%b())")
    if name then
      add("member %s.%s at %d: %s%s", struct, name, ffi.offsetof(struct, name), result, without_names(parameters))
    elseif declaration:find("%S") then
      local base, declarators = declaration:match("^ *(.- )(%**[%w_]+[%[,].*)$")
      if not base then base, declarators = declaration:match("^ *(.* )(%**[%w_]+)$") end
      for stars, member, sides in declarators:gmatch("(%**)([%w_]+)([^,]*),? ?") do
        add("member %s.%s at %d: %s", struct, member, ffi.offsetof(struct, member), trim(base .. stars .. sides))
      end
    end
  end
end

-- Besides descriptors, those that the library hands out one at a time by pointer.
local HANDED_OUT = " batch builtin cost draw_list event fragment image material mesh_draw particle question ray_hit "
  .. "ring screenshot status style "

local function may_grow(struct, body)
  if struct == "tephra_file_info" then return false end
  return body:find("^ uint32_t size;") or struct:find("_info$") or struct:find("_stats$")
    or HANDED_OUT:find(" " .. struct:sub(#"tephra_" + 1) .. " ", 1, true)
end

local function add_c(add)
  local text = ffi.string(C.tephra_ffi_declarations(nil)):gsub("%s+", " ")
  local types, functions = text:match("^(.*)struct tephra_functions {(.*)")
  for result, name, parameters in functions:gmatch("; ([^;]-)%(%*(tephra_[%w_]+)%)(%b())") do
    add("function %s: %s%s", name, result, without_names(parameters))
  end
  for result, name, parameters in types:gmatch("typedef ([^;{]-)(tephra_[%w_]+)%)?(%b());") do
    add("callback %s: %s%s", name, result:gsub("%(%*$", "(*)"), without_names(parameters))
  end
  for name, value in pairs(C) do
    if name:find("^TEPHRA_") then add("constant %s = %d", name, value) end
  end
  for struct, body in types:gmatch("typedef struct (tephra_[%w_]+) {(.-)}") do
    add_members(add, struct, body)
    if not may_grow(struct, body) then add("size of %s: %d", struct, ffi.sizeof(struct)) end
  end
end

local function add_lua(add, source)
  local class
  for line in source:gmatch("[^\r\n]+") do
    class = line:match("^%-%-%-@class ([%w_.]+)") or class
    local field = line:match("^%-%-%-@field (%a[%w_]*)")
    local call = line:match("^function (%a+[.:]%a[%w_]*)")
    if field and field ~= "package" and field ~= "private" then add("lua %s: %s", class, field) end
    if call then add("lua %s()", call) end
  end
end

local function add_command(add, help)
  for command in help():match("Commands:(.-\n)\n"):gmatch("\n  (%l+)") do
    add("command %s", command)
    for option in help(command):gmatch("\n  (%-%-[%l-]+)") do add("command %s %s", command, option) end
  end
end

-- The files whose annotations describe what users call. The others in scripts/ are the library's own business.
local ANNOTATED = {
  "init", "host", "host/collider", "host/destructible", "host/destruction", "host/effect", "host/packs",
  "host/particles", "host/profile", "host/replication", "host/scenes", "host/world", "player", "player/hud",
  "player/input", "player/scenery",
}

---`help(command)` gives what --help prints, and `read(path)` a file of the repository. Returns a sorted list.
function surface.list(help, read)
  local lines, seen = {}, {}
  local function add(format, ...)
    local line = format:format(...)
    if not seen[line] then lines[#lines + 1], seen[line] = line, true end
  end
  add_c(add)
  for _, name in ipairs(ANNOTATED) do add_lua(add, assert(read("scripts/tephra/" .. name .. ".lua"))) end
  add_command(add, help)
  table.sort(lines)
  return lines
end

---The lines of `released` that `now` no longer honours. A limit may rise.
function surface.broken(released, now)
  local holds, limits, broken = {}, {}, {}
  local LIMIT = "^constant (TEPHRA_MAX_[%w_]+) = (%d+)$"
  for _, line in ipairs(now) do
    holds[line] = true
    local name, value = line:match(LIMIT)
    if name then limits[name] = tonumber(value) end
  end
  for _, line in ipairs(released) do
    local name, value = line:match(LIMIT)
    if not (holds[line] or limits[name] and limits[name] >= tonumber(value)) then broken[#broken + 1] = line end
  end
  return broken
end

return surface
