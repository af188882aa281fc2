---@param settings table
function love.conf(settings)
  settings.window.title = "Tephra in LÖVE"
  settings.window.width, settings.window.height = 640, 360
  settings.gammacorrect = true -- Tephra's colours are linear.
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
