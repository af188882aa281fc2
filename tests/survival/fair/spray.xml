<Particle>
  <MaxParticles>30</MaxParticles>
  <Duration>0.3</Duration>
</Particle>
