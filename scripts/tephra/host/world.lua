-- A world: packs, playing effects and the clock.
local bit = require("bit")
local ffi = require("ffi")
local check = require("tephra.host.check")
local Events = require("tephra.host.events")
local native = require("tephra.host.native")
local params = require("tephra.host.params")

local C, outcome = native.C, native.outcome

---@class tephra.host.World
---@field _pointer any Internal. Nil once destroyed.
---@field _events tephra.host.Events Internal.
---@field package _close fun(pointer: any)
local World = {}
World.__index = World

---@param self tephra.host.World
---@return any pointer
local function open(self)
  check.self(self, World, "world")
  return check.world(self)
end

---@param world any
---@param level integer
---@return string[]
local function drain_messages(world, level)
  local messages = {}
  while true do
    local message = C.tephra_world_poll_message(world, level)
    if message == nil then return messages end
    messages[#messages + 1] = ffi.string(message)
  end
end

---Errors that the game never asked for would otherwise vanish.
---@param world any
local function report_and_destroy(world)
  for _, message in ipairs(drain_messages(world, C.TEPHRA_LOG_ERROR)) do io.stderr:write("error: ", message, "\n") end
  C.tephra_world_destroy(world)
end

---@class tephra.host.WorldOptions
---@field seed? integer 0 by default.
---@field threads? integer Threads that share a step, the calling one included: 1 (the default) to 64.
---@field default_pack? string The pack that a bare name means. By default the first that is mounted.
---@field simd? boolean False keeps to the portable code where the processor has AVX2.
---@field quiet? boolean Write nothing to stderr.
---@field deterministic? boolean Nothing but these calls may change the world, so it watches no files.
---@field watch? boolean Steps reload the packs whose files have been saved. True by default.
---@field script_budget? number Operations that an untrusted pack may run at load or in a step: 10 million by default.
---@field script_memory? number Bytes that each untrusted pack may hold: 128 MiB by default.

local WORLD_OPTIONS = {
  script_budget = "any", script_memory = "any",
  seed = "any", threads = "any", default_pack = "string", simd = "boolean", quiet = "boolean",
  deterministic = "boolean", watch = "boolean",
}

local WORLD_KILOBYTES = 4096

---Makes a world. It is destroyed when it is collected, or sooner by `destroy`.
---@param options? tephra.host.WorldOptions
---@return tephra.host.World
function World.new(options)
  options = check.options(options, "world", WORLD_OPTIONS)
  local desc = native.default("tephra_world_desc")
  if options.seed ~= nil then desc.seed = native.new("int64_t", check.seed(options.seed)) end
  if options.threads ~= nil then desc.threads = check.integer(options.threads, "threads", 1, C.TEPHRA_MAX_THREADS) end
  for _, key in ipairs({ "script_budget", "script_memory" }) do
    local limit = options[key] == math.huge and 2 ^ 53 or options[key]
    if limit ~= nil then desc[key] = check.integer(limit, key, 0, 2 ^ 53) end
  end
  if options.simd ~= nil then desc.simd = options.simd end
  desc.watch, desc.deterministic = options.watch ~= false, options.deterministic == true
  if not options.quiet then desc.logger.write = native.log end
  desc.default_pack = options.default_pack

  -- The collector sees only a pointer, not the megabytes and threads behind it, so dropped worlds would pile up.
  ---@diagnostic disable-next-line: param-type-mismatch -- LuaJIT 2.1 has this option.
  if collectgarbage("isrunning") then collectgarbage("step", WORLD_KILOBYTES) end

  local close = options.quiet and C.tephra_world_destroy or report_and_destroy
  local world = setmetatable({ _pointer = C.tephra_world_create(desc), _close = close }, World)
  if world._pointer == nil then check.fail("cannot make a world: the system refused its memory or its threads") end
  ffi.gc(world._pointer, close)
  world._events = Events.new(world)
  return world
end

---Frees everything now. Any later call on the world or its effects is an error, except this one.
function World:destroy()
  check.self(self, World, "world")
  local pointer = self._pointer
  if not pointer then return end
  self._pointer, self._events = nil, nil
  self._close(ffi.gc(pointer, nil))
end

---The `tephra_world *`, for `host.C`. It is valid until the world is destroyed.
---@return any
function World:pointer()
  return open(self)
end

local MOUNT_OPTIONS = { trusted = "boolean" }

---Loads packs. A broken one does not keep the others out; the message then has a line for each.
---@param paths string|string[] Each is a .lua file, or a folder with pack.json and init.lua.
---@param options? {trusted: boolean?} Trusted packs get `update_block`, the FFI and the whole standard library.
---@return true? ok, string? message
function World:mount(paths, options)
  local world = open(self)
  local list = type(paths) == "table" and paths or { check.string(paths, "a pack's path") }
  local array = native.new("const char *[?]", #list)
  for key, path in pairs(list) do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > #list then
      check.fail('mount takes a list of paths, which has no place for "%s": options go in a second table', key)
    end
    array[key - 1] = check.string(path, "a pack's path")
  end
  local desc = native.default("tephra_mount_desc")
  desc.trusted = check.options(options, "mount", MOUNT_OPTIONS).trusted == true
  return outcome(world, C.tephra_world_mount(world, array, #list, desc))
end

---Removes a pack and undoes its patches. Its playing effects run out, and packs that need it wait for its return.
---@param pack string Its name or its path.
---@return true? ok, string? message
function World:unmount(pack)
  local world = open(self)
  return outcome(world, C.tephra_world_unmount(world, check.string(pack, "the pack's name")))
end

---The Lua script that does what an XML settings file does, if saved beside it.
---@param path string
---@return string? script, string? message
function World:import_settings(path)
  local world = open(self)
  local script = C.tephra_world_import_settings(world, check.string(path, "the path"))
  if script == nil then return nil, native.last_error(world) end
  return ffi.string(script)
end

---Looks at the packs' files now, and applies what has changed. Why a save is refused goes to `errors` too.
---@return true? ok, string? message
function World:reload()
  local world = open(self)
  return outcome(world, C.tephra_world_reload(world))
end

---Does the watching that a step does, for frames without one, as in a paused game.
---@return true? ok, string? message
function World:watch()
  local world = open(self)
  return outcome(world, C.tephra_world_watch(world))
end

---Returns when every mounted asset is ready, which is at once: `mount` reads them all.
---@return true
function World:wait_for_assets()
  open(self)
  return true
end

---@param self tephra.host.World
---@param item_at fun(world: any, index: integer): any One of the C API's lists.
---@param convert fun(item: any): any
---@return any[]
local function collect(self, item_at, convert)
  local world, list = open(self), {}
  while true do
    local item = item_at(world, #list)
    if item == nil then return list end
    list[#list + 1] = convert(item)
  end
end

---The packs that are loaded, in load order.
---@return {name: string, version: string, path: string, trusted: boolean}[]
function World:packs()
  return (collect(self, C.tephra_world_pack_at, function(pack)
    local text = ffi.string
    return { name = text(pack.name), version = text(pack.version), path = text(pack.path), trusted = pack.trusted }
  end))
end

---What is wrong now: why a mounted pack is not loaded, or why its latest save is not in use. It does not drain.
---@return string[]
function World:pack_errors()
  return (collect(self, C.tephra_world_pack_error_at, ffi.string))
end

---The patches and overrides in force. Those of one target are in the order that they apply.
---@return {kind: "effect"|"asset", target: string, pack: string, source: string}[]
function World:patches()
  return (collect(self, C.tephra_world_patch_at, function(patch)
    local text = ffi.string
    return {
      kind = text(patch.kind), target = text(patch.target), pack = text(patch.pack), source = text(patch.source),
    }
  end))
end

---The "pack:name" of everything that can be played, in load order.
---@return string[]
function World:definitions()
  return (collect(self, C.tephra_world_definition_at, function(definition) return ffi.string(definition.name) end))
end

---@class tephra.host.PlayOptions
---@field position? tephra.VectorLike
---@field rotation? tephra.RotationLike
---@field scale? number Multiplies shapes, speeds, gravity and sizes.
---@field seed? integer By default each play gets its own from the world's.
---@field params? table<string, number|boolean|tephra.VectorLike|tephra.ColorLike>
---@field keep? boolean Keep the effect after it finishes, for `restart` and `emit`, until it is killed.
---@field user? any Comes back in events.

local PLAY_OPTIONS = {
  position = "any", rotation = "any", scale = "number", seed = "any", params = "table", keep = "boolean", user = "any",
}

-- Kept here because a pointer in a descriptor would not keep an array from being collected.
local arguments = native.new("tephra_argument[?]", C.TEPHRA_MAX_PARAMS)

---@param desc any A tephra_play_desc.
---@param definition any A tephra_effect_info.
---@param values table<string, any>
---@return string? message
local function add_params(desc, definition, values)
  desc.params = arguments
  for name, value in pairs(values) do
    local param, message = params.find(definition, name)
    if not param then return message end
    local ok, fault = params.write(arguments[desc.param_count], param, value)
    if not ok then return fault end
    desc.param_count = desc.param_count + 1
  end
  return nil
end

---@param name string "pack:name", or a bare name from the default pack.
---@param options? tephra.host.PlayOptions
---@return tephra.host.Effect? effect, string? message
function World:play(name, options)
  local world = open(self)
  check.string(name, "the effect's name")
  options = check.options(options, "play", PLAY_OPTIONS)
  local desc = native.default("tephra_play_desc")
  if options.position ~= nil then check.vector(desc.position, options.position, "position") end
  if options.rotation ~= nil then check.rotation(desc.rotation, options.rotation) end
  if options.seed ~= nil then desc.seeded, desc.seed = true, native.new("int64_t", check.seed(options.seed)) end
  desc.scale, desc.keep = options.scale or desc.scale, options.keep == true

  local definition = options.params and C.tephra_world_find_definition(world, name)
  local message = definition ~= nil and add_params(desc, definition, options.params)
  if message then return nil, message end

  self._events:tidy()
  local handle = C.tephra_world_play(world, name, desc)
  if handle.generation == 0 then return nil, native.last_error(world) end
  local effect = self._events:object(handle)
  effect.user = options.user
  return effect
end

---Advances by `dt` seconds. 0 changes nothing; a negative, infinite or NaN step is refused.
---@param dt number
---@return true? ok, string? message
function World:step(dt)
  local world = open(self)
  return outcome(world, C.tephra_world_step(world, check.type(dt, "number", "dt")))
end

---Takes the unread events, oldest first.
---@return tephra.host.Event[]
function World:events()
  open(self)
  return self._events:drain()
end

---Takes the unread errors: what went wrong in scripts where no call could return it.
---@return string[]
function World:errors()
  return drain_messages(open(self), C.TEPHRA_LOG_ERROR)
end

---Takes the unread warnings.
---@return string[]
function World:warnings()
  return drain_messages(open(self), C.TEPHRA_LOG_WARNING)
end

---Examines the script modules as `tephra check` does, and reports through `warnings`. Too slow for a frame.
---@return true? ok, string? message
function World:check_scripts()
  local world = open(self)
  return outcome(world, C.tephra_world_check_scripts(world))
end

---@class tephra.host.Stats
---@field time number The sum of all steps.
---@field effects integer
---@field particles integer
---@field spawned integer Births so far.
---@field dropped integer Births refused so far because an emitter was at its `max`.
---@field events_dropped integer Events lost so far because too many were unread.
---@field bytes integer Held from the allocator now, scripts included.
---@field allocations integer Calls to the allocator so far.
---@field script_bytes integer
---@field threads integer
---@field reloads integer Times that saved files have been taken up.
---@field cpu_path "avx2"|"portable"

local COUNTERS = {
  "time", "effects", "particles", "spawned", "dropped", "events_dropped", "bytes", "allocations", "script_bytes",
  "threads", "reloads",
}

---@return tephra.host.Stats
function World:stats()
  local from = C.tephra_world_stats(open(self))
  local stats = { cpu_path = ffi.string(from.cpu_path) } ---@type table<string, any>
  for _, name in ipairs(COUNTERS) do stats[name] = tonumber(from[name]) end
  stats.events_dropped = stats.events_dropped + self._events.dropped
  return stats
end

---A digest of every particle, as 16 hexadecimal digits. The same seed and calls give the same one.
---@return string
function World:hash()
  return bit.tohex(C.tephra_world_hash(open(self)), 16)
end

---The box round every live particle, sizes included, or nil if there is none.
---@return tephra.host.Bounds?
function World:bounds()
  local bounds = native.new("tephra_bounds")
  return C.tephra_world_bounds(open(self), bounds) and native.bounds(bounds) or nil
end

local CAMERA_OPTIONS = { position = "any", target = "any" }
local camera = native.new("tephra_camera")
local eye, target = camera.position, camera.target

---Levels of detail go by the distance from the camera, and screenshots look through it.
---@param options {position: tephra.VectorLike, target: tephra.VectorLike?} With no target it looks along -Z.
---@return true? ok, string? message
function World:set_camera(options)
  local world = open(self)
  options = check.options(options, "set_camera", CAMERA_OPTIONS)
  check.vector(eye, options.position, "position")
  target.x, target.y, target.z = eye.x, eye.y, eye.z - 1
  if options.target ~= nil then check.vector(target, options.target, "target") end
  return outcome(world, C.tephra_world_set_camera(world, camera))
end

---Makes `origin` the new (0, 0, 0): it is subtracted from every effect, particle, point parameter and unread event,
---and from the camera.
---@param origin tephra.VectorLike
---@return true? ok, string? message
function World:shift_origin(origin)
  local world = open(self)
  local position = check.vector(native.new("tephra_position"), origin, "origin")
  local ok, message = outcome(world, C.tephra_world_shift_origin(world, position))
  if ok then self._events:shift(position) end
  return ok, message
end

local SCREENSHOT_OPTIONS = { width = "any", height = "any" }
local REASON_SIZE = 1024

---Draws the world into a PNG file. It needs no display, but works only under `tephra run`.
---@param path string
---@param options? {width: integer?, height: integer?} 640 by 360 by default.
---@return true? ok, string? message
function World:screenshot(path, options)
  local world, runner = open(self), native.runner
  check.string(path, "the screenshot's path")
  local size = { width = 640, height = 360 }
  for side, pixels in pairs(check.options(options, "screenshot", SCREENSHOT_OPTIONS)) do
    size[side] = check.integer(pixels, side, 1, C.TEPHRA_MAX_TEXTURE_SIDE)
  end
  if not runner or runner.screenshot == nil then return nil, "screenshots need a script run by `tephra run`" end
  local reason = native.new("char[?]", REASON_SIZE)
  if runner.screenshot(runner.user, world, path, size.width, size.height, reason, REASON_SIZE) then return true end
  return nil, ffi.string(reason)
end

---Gives the memory that finished effects left for reuse back to the system.
function World:trim()
  C.tephra_world_trim(open(self))
end

return World
