function love.conf(settings)
  settings.window.width, settings.window.height = 64, 64
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end

-- LÖVE's own handler would wait in a window that nobody sees.
function love.errorhandler(message)
  io.stderr:write(tostring(message), "\n")
end
