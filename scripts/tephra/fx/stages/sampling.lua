-- Makes a stage's ctx.noise and ctx.sample, and holds their slow paths, which stages can share.
local Site = require("tephra.fx.definitions.site")
local copies = require("tephra.fx.stages.copies")
local ffi = require("ffi")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local values = require("tephra.fx.definitions.values")

local sampling = {}

local MOST_KEYS = 64 -- TEPHRA_MAX_KEYS
local CURVE_COST = 2000 -- Operations.

---@class tephra.fx.Sampled
---@field keys userdata A tephra_value.
---@field type string

local shared = { anchor = native.sampler(), result = ffi.new("double[4]") }
shared.engine = ffi.cast([[const struct {
  double (*noise)(double, double, double, uint32_t);
  void (*curve_at)(const void *, double, double *);
} *]], shared.anchor)

---@type table<table, tephra.fx.Sampled>
shared.curves = setmetatable({}, { __mode = "k" })

---@param curve table
---@return tephra.fx.Sampled
local function read(curve)
  local site, kind = Site.of(curve, "ctx.sample"), "float"
  site.name = "curve"
  if #site:keys("a curve") > MOST_KEYS + (rawget(curve, "ease") and 1 or 0) then
    site:fail(("may have at most %d keys"):format(MOST_KEYS))
  end
  for _, key in ipairs(curve) do -- A number fills a vector, so any key may be the one that shows the type.
    kind = kind == "float" and type(key) == "table" and values.type_of(rawget(key, 2)) or kind
  end
  kind = kind == "bool" and "float" or kind
  return { keys = native.curve({ value = values.read(site, kind, {}) }), type = kind }
end

---@param curve any
---@param time any
---@return tephra.fx.Sampled
function shared.prepare(curve, time)
  if nodes.kind(curve) ~= "curve" or type(time) ~= "number" then
    error(("ctx.sample takes an fx.curve and a number, as in ctx.sample(fade, p.life), not %s and %s")
      :format(nodes.kind(curve) and "fx." .. nodes.kind(curve) or names.describe(curve), names.describe(time)), 0)
  end
  meter.charge(CURVE_COST + 16 * #curve)
  shared.curves[curve] = meter.free(read, curve)
  return shared.curves[curve]
end

---@return function
function sampling.noise()
  return (copies.of_file("tephra.fx.stages.samplers")(shared).noise)
end

---@param library_of fun(shape: tephra.fx.Shape): tephra.fx.VectorLibrary
---@return function
function sampling.sample(library_of)
  local makers = setmetatable({}, {
    __index = function(made, shape)
      made[shape] = meter.free(library_of, shape).new
      return made[shape]
    end,
  })
  return (copies.of_file("tephra.fx.stages.samplers")(shared, makers).sample)
end

return sampling
