-- A world: playing effects and the clock. Its other calls are in its PARTS.
local bit = require("bit")
local ffi = require("ffi")
local check = require("tephra.host.check")
local Events = require("tephra.host.events")
local forms = require("tephra.common.forms")
local native = require("tephra.host.native")
local params = require("tephra.host.params")
local pairs = require("tephra.common.pairs")

local C, open, outcome = native.C, check.open, native.outcome

---@class tephra.host.World
---@field _pointer any Internal. Nil once destroyed.
---@field _events tephra.host.Events Internal.
---@field _colliders table<integer, tephra.host.Collider> Internal. By the index of their handles.
---@field _before_destroy fun()? Internal. For whoever holds a renderer of it.
---@field package _close fun(pointer: any)
local World = {}
World.__index = World
check.World = World

local PARTS = { "packs", "destruction", "profile", "replication", "scenes" }
for _, part in ipairs(PARTS) do
  for name, method in pairs(require("tephra.host." .. part)) do World[name] = method end
end

---@param world any
---@param level integer
---@return string[]
local function drain_log(world, level)
  return (native.list(world, function() return C.tephra_world_poll_log(world, level) end, ffi.string))
end

---Errors that the game never asked for would otherwise vanish.
---@param world any
local function report_and_destroy(world)
  for _, message in ipairs(drain_log(world, C.TEPHRA_LOG_ERROR)) do io.stderr:write("error: ", message, "\n") end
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
---@field role? "standalone"|"server"|"dedicated"|"client"
---@field detail? "high"|"low" At low detail there is no cosmetic debris.
---@field gravity? tephra.VectorLike On fragments.
---@field fragment_budget? number New fragments in a frame: 240 by default. `math.huge` turns it off.
---@field max_fragments? integer Loose at once: 32,768 by default.
---@field large_wave? number The wave size from which there is no cosmetic debris: 100 by default.
---@field max_impulse_speed? number A fragment this fast takes no impulse: 26 m/s by default.
---@field debris_loading? "skip"|"wait" What to do about debris whose meshes have not loaded.
---@field particle_budget? number The most particles alive at once. No limit by default.
---@field sleep_distance? number Effects this far behind the camera sleep: 250 m by default. `math.huge`: none do.

local WORLD_OPTIONS = {
  script_budget = "any", script_memory = "any",
  seed = "any", threads = "any", default_pack = "string", simd = "boolean", quiet = "boolean",
  deterministic = "boolean", watch = "boolean",
  role = "any", detail = "any", debris_loading = "any", gravity = "any", max_fragments = "any",
  fragment_budget = "number", large_wave = "number", max_impulse_speed = "number",
  particle_budget = "number", sleep_distance = "number",
}

local CHOICES = {
  role = native.ROLES, detail = native.DETAILS,
  debris_loading = { skip = C.TEPHRA_DEBRIS_SKIP, wait = C.TEPHRA_DEBRIS_WAIT },
}

---@param desc any A tephra_world_desc.
---@param options tephra.host.WorldOptions
local function add_limits(desc, options)
  for key, valid in pairs(CHOICES) do
    if options[key] ~= nil then desc[key] = check.choice(options[key], key, valid) end
  end
  for _, key in ipairs({ "fragment_budget", "large_wave", "max_impulse_speed", "particle_budget" }) do
    local limit = options[key] or desc[key]
    if limit < 0 or limit ~= limit then check.fail("%s must be 0 or more, not %s", key, limit) end
    desc[key] = limit
  end
  desc.sleep_distance = options.sleep_distance or desc.sleep_distance
  if desc.sleep_distance <= 0 or desc.sleep_distance ~= desc.sleep_distance then
    check.fail("sleep_distance must be above 0, not %s", desc.sleep_distance)
  end
  local most = options.max_fragments == math.huge and 2 ^ 32 - 1 or options.max_fragments
  if most ~= nil then desc.max_fragments = check.integer(most, "max_fragments", 1, 2 ^ 32 - 1) end
  local gravity = options.gravity ~= nil and check.vector(desc.gravity, options.gravity, "gravity")
  if gravity and (gravity.x + gravity.y + gravity.z) * 0 ~= 0 then check.fail("gravity must be finite") end
end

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
  add_limits(desc, options)

  -- The collector sees only a pointer, not the megabytes and threads behind it, so dropped worlds would pile up.
  ---@diagnostic disable-next-line: param-type-mismatch -- LuaJIT 2.1 has this option.
  if collectgarbage("isrunning") then collectgarbage("step", WORLD_KILOBYTES) end

  local close = options.quiet and C.tephra_world_destroy or report_and_destroy
  local world = setmetatable({ _pointer = C.tephra_world_create(desc), _close = close, _colliders = {} }, World)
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
  if self._before_destroy then self._before_destroy() end
  self._pointer, self._events = nil, nil
  self._close(ffi.gc(pointer, nil))
end

---The `tephra_world *`, for `host.C`. It is valid until the world is destroyed.
---@return any
function World:pointer()
  return open(self)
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

  local definition = options.params and C.tephra_world_find_effect(world, name)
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

---The most particles that may be alive. Those of the lowest priority give way, at once if need be.
---@param particles number `math.huge` for no limit.
---@return true? ok, string? message
function World:set_particle_budget(particles)
  local world = open(self)
  return outcome(world, C.tephra_world_set_particle_budget(world, check.type(particles, "number", "the budget")))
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
  return drain_log(open(self), C.TEPHRA_LOG_ERROR)
end

---Takes the unread warnings.
---@return string[]
function World:warnings()
  return drain_log(open(self), C.TEPHRA_LOG_WARNING)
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
---@field objects integer Destructibles, with debris.
---@field fragments integer Loose ones.
---@field fragments_asleep integer
---@field queued_breaks integer
---@field meshes_loaded integer
---@field meshes_loading integer
---@field over_budget integer Particles removed so far, most at birth, to keep to the budget.
---@field effects_asleep integer
---@field spawn_scale number The policy's latest answer.
---@field cpu_path "avx2"|"portable"

local COUNTERS = {
  "time", "effects", "particles", "spawned", "dropped", "events_dropped", "bytes", "allocations", "script_bytes",
  "threads", "reloads", "objects", "fragments", "fragments_asleep", "queued_breaks", "meshes_loaded", "meshes_loading",
  "over_budget", "effects_asleep", "spawn_scale",
}

---@return tephra.host.Stats
function World:stats()
  local from = C.tephra_world_stats(open(self))
  local stats = { cpu_path = ffi.string(from.cpu_path) } ---@type table<string, any>
  for _, name in ipairs(COUNTERS) do stats[name] = tonumber(from[name]) end
  stats.events_dropped = stats.events_dropped + self._events.dropped
  return stats
end

---A digest of every particle and fragment, as 16 hexadecimal digits. The same seed and calls give the same one.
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

---Levels of detail and sleep go by the camera, and screenshots look through it.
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

---@return {position: tephra.host.Vector, target: tephra.host.Vector}? camera Nil until one is set.
function World:camera()
  local now = C.tephra_world_camera(open(self))
  return now ~= nil and { position = native.vector(now.position), target = native.vector(now.target) } or nil
end

---Makes `origin` the new (0, 0, 0): it is subtracted from every position that the world holds, unread events and the
---camera included.
---@param origin tephra.VectorLike
---@return true? ok, string? message
function World:shift_origin(origin)
  local world = open(self)
  local position = check.vector(native.new("tephra_position"), origin, "origin")
  local ok, message = outcome(world, C.tephra_world_shift_origin(world, position))
  if ok then self._events:shift(position) end
  return ok, message
end

local SCREENSHOT_OPTIONS = {
  width = "any", height = "any", background = "any", ground = "number", bloom = "number", exposure = "number",
}
local REASON_SIZE = 1024

---@class tephra.ScreenshotOptions
---@field width integer? 640.
---@field height integer? 360.
---@field background string|number[]|nil Black.
---@field ground number? The height of a lit ground with shadows. By default there is none.
---@field bloom number? From 0 to 4. By default 1 if anything has a colour above 1, and otherwise 0.
---@field exposure number? 0: stops, from -16 to 16.

---@param options tephra.ScreenshotOptions
---@return any wanted A tephra_screenshot, but for its path.
local function describe_screenshot(options)
  local wanted, stops = native.new("tephra_screenshot"), C.TEPHRA_MAX_SCREENSHOT_STOPS
  for side, usual in pairs { width = 640, height = 360 } do
    wanted[side] = options[side] == nil and usual or check.integer(options[side], side, 1, C.TEPHRA_MAX_TEXTURE_SIDE)
  end
  if options.background ~= nil then
    local r, g, b = forms.color(options.background)
    if not r then check.fail("background %s", g) end
    wanted.background = { r, g, b, 1 }
  end
  wanted.has_ground = options.ground ~= nil
  wanted.ground_height = check.within(options.ground or 0, "ground", -1e15, 1e15)
  wanted.bloom = check.within(options.bloom or 1, "bloom", 0, C.TEPHRA_MAX_SCREENSHOT_BLOOM)
  wanted.bloom_is_optional = options.bloom == nil
  wanted.exposure = check.within(options.exposure or 0, "exposure", -stops, stops)
  return wanted
end

---Draws the world into a PNG file. It needs no display, but works only under `tephra run`.
---@param path string
---@param options? tephra.ScreenshotOptions
---@return true? ok, string? message
function World:screenshot(path, options)
  local world, runner = open(self), native.runner
  check.string(path, "the screenshot's path")
  local wanted = describe_screenshot(check.options(options, "screenshot", SCREENSHOT_OPTIONS))
  if not runner or runner.screenshot == nil then return nil, "screenshots need a script run by `tephra run`" end
  wanted.path = path
  local reason = native.new("char[?]", REASON_SIZE)
  if runner.screenshot(runner.user, world, wanted, reason, REASON_SIZE) then return true end
  return nil, ffi.string(reason)
end

---Gives the memory that finished effects left for reuse back to the system.
function World:trim()
  C.tephra_world_trim(open(self))
end

return World
