-- Checks what packs give to fx.policy, and lines their rules up behind the built-in ones. bindings/lua/policy.c runs
-- them.
local Site = require("tephra.fx.definitions.site")
local built_in = require("tephra.fx.hooks.rules")
local bytecode = require("tephra.fx.stages.bytecode")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local sandbox = require("tephra.fx.sandbox")
local subjects = require("tephra.fx.hooks.subjects")

local policy = {}

-- In the order of tephra_hook.
local HOOKS = {
  "debris_lifespan", "fragment_budget", "fragment_lifespan", "fragment_damage", "can_detach", "detach_impulse",
  "should_preload", "spawn_scale",
}
local WANTED = {
  can_detach = "true or false", should_preload = "true or false", detach_impulse = "a finite number, 0 or more",
}
local MOST_ARGUMENTS = 4
local MOST_RULES = 64 -- Of an untrusted pack.

---@class tephra.fx.Rule
---@field [1] function
---@field [2] function Handles its errors.
---@field arity integer
---@field hook string
---@field pack tephra.fx.Pack
---@field place tephra.fx.Place
---@field account userdata? Its author's.
---@field reported boolean?

---@param fn function
---@return integer count Of the arguments that are worth passing to it.
local function arity_of(fn)
  local info = debug.getinfo(fn, "u")
  return info.isvararg and MOST_ARGUMENTS or info.nparams
end

---@param pack tephra.fx.Pack
---@return tephra.fx.Rule[] rules In the order that it gave them.
function policy.read(pack)
  local rules = {}
  for _, node in ipairs(pack.defined.policy) do
    local site = Site.of(node, "fx.policy")
    site:only(HOOKS)
    for _, hook in ipairs(HOOKS) do
      local fn = site:at(hook):callback()
      if fn then
        local place = places.of_function(fn) or site.origin.place
        rules[#rules + 1] = {
          subjects.guard(fn, 2, MOST_ARGUMENTS), places.handler(function() return place end), arity = arity_of(fn),
          hook = hook, pack = pack, place = place, account = (sandbox.author(fn) or pack).payer.account,
        }
      end
    end
    if #rules > MOST_RULES and not pack.trusted then
      site:fail(("is past the limit of %d rules for an untrusted pack"):format(MOST_RULES))
    end
  end
  return rules
end

---@param order tephra.fx.Pack[]
---@return {rules: table[]}[] chains By hook. Each starts with a built-in rule, which has no handler.
function policy.chains(order)
  local chains = {}
  for index, hook in ipairs(HOOKS) do
    local first = built_in[hook]
    local rules = { { first, false, arity = arity_of(first), idle = bytecode.returns_its_argument(first) } }
    for _, pack in ipairs(order) do
      for _, rule in ipairs(pack.rules) do
        if rule.hook == hook then rules[#rules + 1] = rule end
      end
    end
    chains[index] = { rules = rules }
  end
  return chains
end

---@param rule tephra.fx.Rule
---@param outcome any
---@param returned boolean Whether `outcome` is its result, and not its error.
function policy.failed(rule, outcome, returned)
  if rule.reported then return end
  rule.reported = true
  if returned then
    outcome = ("%s: the result must be %s, not %s"):format(places.show(rule.place),
      WANTED[rule.hook] or "a number, 0 or more", names.describe(outcome))
  end
  native.report("error", ('%s (in the policy %s of pack "%s", which is passed over)'):format(outcome, rule.hook,
    rule.pack.name))
end

return policy
