-- The fountain of scene.c in LÖVE: `love . LIVE CAPACITY STEPS`. It replies with its count once warm, and then to
-- each line of input with the nanoseconds for each particle that STEPS steps took.
local DT, WARM_STEPS, MEAN_LIFETIME = 1 / 60, 180, 2

local function reply(number)
  io.stdout:write(("reply %.6f\n"):format(number))
  io.stdout:flush()
end

local function fountain(live, capacity)
  local system = love.graphics.newParticleSystem(love.graphics.newImage(love.image.newImageData(4, 4)), capacity)
  system:setEmissionRate(live / MEAN_LIFETIME)
  system:setParticleLifetime(1.5, 2.5)
  system:setDirection(math.pi / 2)
  system:setSpread(0.6)
  system:setSpeed(3, 6)
  system:setSpin(-3, 3)
  system:setSpinVariation(1)
  system:setLinearAcceleration(0, -9.81)
  system:setLinearDamping(0.2, 0.4)
  system:setSizes(0.05, 0.2)
  system:setColors(1, 1, 1, 1, 0.4, 0.6, 1, 0.8, 0.1, 0.2, 1, 0)
  return system
end

function love.load(arguments)
  local system = fountain(tonumber(arguments[1]), tonumber(arguments[2]))
  for _ = 1, WARM_STEPS do system:update(DT) end
  reply(system:getCount())
  for _ in io.lines() do
    local particles, start = 0, os.clock()
    for _ = 1, tonumber(arguments[3]) do
      system:update(DT)
      particles = particles + system:getCount()
    end
    reply((os.clock() - start) * 1e9 / particles)
  end
  love.event.quit()
end
