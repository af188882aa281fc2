-- The kinds of thing that a pack can define by name. Each is a Lua file that returns a tephra.fx.Kind, and a C file
-- with a tp_catalog_kind.
local kinds = {}

---@class tephra.fx.Kind
---@field name string As in fx.NAME and fx.patch_all(NAME).
---@field read fun(site: tephra.fx.Site, confined: boolean): table Checks a node, and describes it for `compile`.
---@field compile fun(definition: any, edition: tephra.fx.Edition?) Has the engine give it a `user`, or raises.
---@field furnish? fun(fx: table, pack: tephra.fx.Pack) Adds the constructors of its parts to a pack's library.
---@field review? fun(pack: tephra.fx.Pack) Checks parts that no definition need use.
---@field is_current? fun(definition: any, overrides: tephra.fx.Overrides): boolean For assets that are found late.
---@field link? fun(definition: any, editions: table<string, tephra.fx.Edition>) Checks names, once all is patched.
---@field paths? table<string, table<string, true>> By kind of node, the keys whose strings are paths, at any depth.
---@field draft? fun(def: table, tools: tephra.fx.DraftTools) Readies a patch's copy.
---@field stand_in? fun(hook: function, key: string): function What a patch sees of a hook. Needed if there are any.

---@type tephra.fx.Kind[]
kinds.list = {
  (require("tephra.fx.definitions.compile")),
  (require("tephra.fx.definitions.destructibles")),
  (require("tephra.fx.definitions.scenes")),
}

---@type table<string, tephra.fx.Kind>
kinds.by_name = {}
for _, kind in ipairs(kinds.list) do kinds.by_name[kind.name] = kind end

return kinds
