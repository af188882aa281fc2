-- What must hold of any zip. The input is the file "fuzz.zip".
local paths = require("tephra.fx.packs.paths")
local zip = require("tephra.fx.packs.zip")

local MOST_BYTES = 65536

local function read_all(store)
  for name in pairs(store.entries) do
    if paths.tidy("pack/" .. name) ~= "pack/" .. name then error("this name leads elsewhere: " .. name) end
    for _, found in ipairs((store:match(name))) do
      if store.entries[found].is_link then error("this link was not followed: " .. found) end
      local bytes, fault = store:load("read", found, MOST_BYTES)
      if not bytes then error(fault, 0) end
      assert(#bytes <= MOST_BYTES)
    end
  end
end

return function()
  local ok, store = pcall(zip.open, "fuzz.zip")
  if not ok then return store end
  local _, fault = pcall(read_all, store)
  store:release()
  return fault
end
