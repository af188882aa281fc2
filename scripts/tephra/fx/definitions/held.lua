---Every definition that the engine still has, by id. It keeps alive all that the engine points at.
---@type table<integer, tephra.fx.Definition>
return {}
