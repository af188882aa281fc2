-- A LÖVE game that loads the shared library through the FFI, and draws its draw list.
--
--   love examples/love TEPHRA_DATA [PICTURE.png]
--
-- TEPHRA_DATA holds content/ and scripts/: the checkout, or share/tephra. If the library is not installed, name it in
-- TEPHRA_LIBRARY. With a picture's name the game saves the 30th frame there, and ends.
local ffi = require("ffi")

local C, painter, world, picture
local view
local frame = 0

-- LÖVE's own handler would wait for a key.
---@param message string
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message, 2), "\n")
  return function() return 1 end
end

---@param arguments string[]
function love.load(arguments)
  local data = assert(arguments[1], "usage: love examples/love TEPHRA_DATA [PICTURE.png]")
  picture = arguments[2]
  package.path = data .. "/scripts/?.lua;" .. package.path
  local host = require("tephra.host")
  C, painter = host.C, require("painter")

  world = host.world()
  assert(world:mount(data .. "/content/starter"))
  assert(world:play("fire", { position = { -1.6, 0, 0 }, scale = 1.5 }))
  assert(world:play("fountain", { position = { 1.4, 0, -1 } }))
  world:step(2)

  view = ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
end

---@param dt number
function love.update(dt)
  world:step(picture and 1 / 60 or dt)
  for _, message in ipairs(world:errors()) do print(message) end
end

---@param image any
local function save_and_quit(image)
  local file = assert(io.open(picture, "wb"))
  assert(file:write(image:encode("png"):getString()))
  assert(file:close())
  love.event.quit()
end

function love.draw()
  local width, height = love.graphics.getDimensions()
  C.tephra_view_look_at(view, { 0, 1.8, 6 }, { 0, 1.3, 0 }, 0.8, width / height, 0.1, 100)
  local list = C.tephra_world_draw_list(world:pointer(), view)
  if list ~= nil then painter.draw(list) end
  love.graphics.print(world:stats().particles .. " particles", 10, 10)

  frame = frame + 1
  if picture and frame == 30 then love.graphics.captureScreenshot(save_and_quit) end
end

function love.quit()
  world:destroy()
end
