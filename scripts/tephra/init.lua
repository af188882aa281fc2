---@meta tephra
-- What `require("tephra")` gives a pack, for editors. docs/lua.md is the reference; scripts/tephra/fx is the code.
-- luacheck: no unused args

---@alias tephra.Constant number|boolean|tephra.VectorLike|tephra.ColorLike|tephra.Vec3
---@alias tephra.Varying tephra.Range|tephra.Curve|tephra.Param
---@alias tephra.Value tephra.Constant|tephra.Varying
---@alias tephra.NumberValue number|tephra.Varying
---@alias tephra.VectorValue number|tephra.VectorLike|tephra.Vec3|tephra.Varying
---@alias tephra.ColorValue tephra.ColorLike|tephra.Varying
---@alias tephra.Operand number|tephra.VectorLike|tephra.ColorLike|tephra.Vec3|tephra.Color

---@class tephra.Range
---@field min tephra.Constant|tephra.Param
---@field max tephra.Constant|tephra.Param

---@class tephra.Curve
---@field [integer] [number, tephra.Constant]

---@class tephra.Param
---@field name string

---@class tephra.Point
---@field value tephra.VectorLike

---Operators work on each component, and a number stands for all of them.
---@class tephra.Vec3
---@field x number
---@field y number
---@field z number
---@field length fun(self: tephra.Vec3): number
---@field normalized fun(self: tephra.Vec3): tephra.Vec3 A zero vector stays zero.
---@field dot fun(self: tephra.Vec3, other: tephra.Operand): number
---@field cross fun(self: tephra.Vec3, other: tephra.Operand): tephra.Vec3
---@field unpack fun(self: tephra.Vec3): number, number, number
---@operator add(tephra.Operand): tephra.Vec3
---@operator sub(tephra.Operand): tephra.Vec3
---@operator mul(tephra.Operand): tephra.Vec3
---@operator div(tephra.Operand): tephra.Vec3
---@operator unm: tephra.Vec3

---Linear RGBA. Operators work on each channel, alpha included.
---@class tephra.Color
---@field r number
---@field g number
---@field b number
---@field a number
---@field unpack fun(self: tephra.Color): number, number, number, number
---@operator add(tephra.Operand): tephra.Color
---@operator sub(tephra.Operand): tephra.Color
---@operator mul(tephra.Operand): tephra.Color
---@operator div(tephra.Operand): tephra.Color

---@class tephra.Quaternion
---@field x number
---@field y number
---@field z number
---@field w number

---Current values (`velocity`, `size`, `color`, `rotation_rate`) start each step as copies of their base values.
---@class tephra.Particle
---@field position tephra.Vec3|tephra.VectorLike|number In the emitter's space.
---@field old_position tephra.Vec3|tephra.VectorLike|number Before the latest move.
---@field velocity tephra.Vec3|tephra.VectorLike|number
---@field base_velocity tephra.Vec3|tephra.VectorLike|number
---@field size tephra.Vec3|tephra.VectorLike|number
---@field base_size tephra.Vec3|tephra.VectorLike|number
---@field color tephra.Color|tephra.ColorLike
---@field base_color tephra.Color|tephra.ColorLike
---@field rotation number Radians, anticlockwise as the camera sees it.
---@field rotation_rate number
---@field base_rotation_rate number
---@field life number 0 at birth, 1 at death.
---@field lifetime number Seconds; 0 never dies.
---@field frozen boolean A frozen particle ages, but does not move, and update modules skip it.
---@field id integer Read-only, in birth order.
---@field kill fun(self: tephra.Particle)

---The fields of the module's `payload`. For completion, name a class of your own: `---@param own MyPayload`.
---@class tephra.Payload
---@field [string] any

---@class tephra.EmitterState
---@field position tephra.Vec3
---@field rotation tephra.Quaternion
---@field velocity tephra.Vec3
---@field scale number Multiply a length or a speed by it, to follow the effect's scale. 1 in a local emitter.

---@class tephra.Context
---@field dt number Seconds in this step; for a particle born in it, the seconds since its birth.
---@field time number The emitter's clock; in `spawn`, at the particle's birth.
---@field params table<string, any> The module's own parameters.
---@field emitter tephra.EmitterState In `spawn`, as it was at the particle's birth.
---@field payloads table<string, tephra.Payload> Read-only, for each label in `uses`.
---@field origin tephra.Vec3 What the positions in a raw block are relative to.
---@field random fun(min?: number, max?: number): number From 0, or `min`, up to 1, or `max`.
---@field noise fun(x: number|tephra.VectorLike|tephra.Vec3, y?: number, z?: number): number Smooth, from -1 to 1.
---@field sample fun(curve: tephra.Curve, time: number): any A number, a vector or a colour, as its keys are.
---@field emit fun(name: string, index?: integer) Raises an event at the particle; in update_block, at `index`.

---@alias tephra.ParticleFunction fun(p: tephra.Particle, own: tephra.Payload, ctx: tephra.Context)

---Columns such as `velocity_x` and `phase`, each indexed from 0 to count - 1.
---@alias tephra.Block table<string, number[]>

---@class tephra.ModuleDefinition
---@field name string
---@field params? table<string, tephra.Constant|tephra.Range|tephra.Curve> Defaults, which give the types too.
---@field payload? string Fields in C syntax, of float, int32_t, uint32_t, vec2, vec3 or vec4.
---@field uses? string[] Labels of the modules whose payloads it reads.
---@field spawn? tephra.ParticleFunction
---@field update? tephra.ParticleFunction
---@field update_block? fun(base: tephra.Block, own: tephra.Block, count: integer, ctx: tephra.Context) Trusted only.
---@field update_frozen? boolean Update frozen particles too.

---@class tephra.ModuleInstance
---@field label fun(self: tephra.ModuleInstance, label: string): tephra.ModuleInstance

---@alias tephra.Module fun(settings?: table<string, tephra.Value>): tephra.ModuleInstance

---@class tephra.Sprite
---@field blend? "alpha"|"additive"|"premultiplied"|"opaque"
---@field texture? string A path inside the pack. A soft dot by default.
---@field facing? "camera"|"velocity"|"axis"|"flat"
---@field stretch? tephra.NumberValue Facing its velocity, it is taller by this many seconds of travel.
---@field axis? tephra.VectorValue What it is locked to, or lies flat across. Up by default.
---@field axis_space? "local"|"world" By default the axis turns with the effect.
---@field pivot? tephra.VectorValue The point that is at the particle: { 0, -0.5 } is the middle of the bottom edge.
---@field flipbook? tephra.Flipbook
---@field softness? tephra.NumberValue It fades out over this many metres in front of the scene.
---@field intensity? tephra.NumberValue Multiplies red, green and blue.

---@class tephra.Flipbook
---@field columns? integer
---@field rows? integer
---@field frames? integer One for each cell by default.
---@field fps? tephra.NumberValue 0 is a still. Without it the frames are spread over the particle's life.
---@field cycles? tephra.NumberValue Times through in one life.
---@field loop? boolean With an `fps`. True by default.
---@field random_start? boolean
---@field blend? boolean Each frame fades into the next.

---What ribbons, trails, beams and mesh particles have in common. docs/ribbons.md has the details.
---@class tephra.Figure
---@field blend? "alpha"|"additive"|"premultiplied"|"opaque"
---@field texture? string A path inside the pack.
---@field color? tephra.Value Multiplies the particle's.
---@field intensity? tephra.NumberValue Multiplies red, green and blue.
---@field softness? tephra.NumberValue It fades out over this many metres in front of the scene.
---@field sprite? boolean|tephra.Sprite Draw a sprite for each particle too.

---@class tephra.Strip: tephra.Figure
---@field width? tephra.NumberValue Multiplies the particle's.
---@field tile? tephra.NumberValue Metres for each repeat of the texture. By default it is stretched.
---@field scroll? tephra.NumberValue Repeats a second that the texture moves towards the tail.

---@class tephra.Ribbon: tephra.Strip
---@field from? tephra.VectorValue One edge, such as a sword's hilt. With no edges it faces the camera.
---@field to? tephra.VectorValue The other.
---@field attached? boolean It reaches to the emitter. True by default.

---@class tephra.Trail: tephra.Strip
---@field seconds? number How far back it goes. 0.5.
---@field segments? integer 12.
---@field taper? tephra.NumberValue The part of its width that it loses by its tail. 1.
---@field fade? tephra.NumberValue The same, of its alpha. 1.

---@class tephra.Beam: tephra.Strip
---@field from? tephra.VectorValue|"particle" The effect's origin by default.
---@field to tephra.VectorValue|"particle"
---@field segments? integer 32.
---@field jitter? tephra.NumberValue The most metres that it strays along each axis.
---@field flicker? tephra.NumberValue New shapes a second. 20.
---@field forks? integer Branches, of which every second is a twig on the one before.
---@field fork_length? tephra.NumberValue The most, as a part of the beam's. 0.4.
---@field fork_angle? tephra.NumberValue The most radians by which one turns away. 0.7.
---@field taper? tephra.NumberValue The part of its width that it loses by `to`.
---@field fade? tephra.NumberValue The same, of its alpha.

---@class tephra.MeshFigure: tephra.Figure
---@field mesh string|tephra.BoxMesh
---@field parts? boolean|tephra.Voronoi Each particle is one of the mesh's parts, or one cell of it.
---@field lit? boolean True by default.

---@class tephra.Orientation
---@field angles? tephra.VectorValue Pitch, yaw and roll at birth, from the effect's rotation.
---@field random? boolean|tephra.Param Any rotation at birth.
---@field align? boolean|tephra.Param Its -Z follows its velocity.
---@field spin? tephra.VectorValue Radians a second about its own axes.
---@field tumble? tephra.NumberValue Radians a second about a random axis, or with `align` about its velocity.

---@class tephra.Burst
---@field time? number
---@field count tephra.NumberValue

---@class tephra.Lod
---@field distance number From the camera, outwards.
---@field rate? tephra.NumberValue Replaces the emitter's.
---@field disable? string[] Module labels.

---@class tephra.Spawning
---@field name? string
---@field rate? tephra.NumberValue Births a second.
---@field bursts? tephra.Burst[]
---@field per_meter? tephra.NumberValue Births for each metre that the effect moves.
---@field duration? number Seconds of spawning; for ever by default.
---@field loop? boolean
---@field max? integer 2048.
---@field space? "world"|"local"
---@field prewarm? number|boolean Seconds simulated when the effect starts. With `true`, until it is steady.
---@field lods? tephra.Lod[]
---@field render? tephra.Sprite|tephra.Figure A ring emitter has only sprites.
---@field delay? number|tephra.Param|tephra.Range Seconds before it starts.
---@field after? string The delay counts from when this emitter stops spawning.
---@field priority? integer Added to the effect's.
---@field scalable? boolean False exempts it from the policy's `spawn_scale`.

---A curve here runs over the parent's life.
---@class tephra.Trigger
---@field on "birth"|"death"|"collision"|string Or a name that one of the emitter's modules gives to ctx.emit.
---@field emit? string The emitter that gets the children.
---@field event? string Tells the game, and `on_event`.
---@field count? tephra.NumberValue 1 by default.
---@field chance? number|tephra.Param|tephra.Curve 1 by default.
---@field inherit_velocity? tephra.NumberValue|boolean A share of the parent's; 0 by default.
---@field inherit_color? boolean|"base"
---@field min_speed? number At a collision, into the surface.
---@field align? boolean At a collision, the children's +Y is the normal. True by default.
---@field generations? integer Limits a cycle of triggers; 3 by default.

---@class tephra.Emitter: tephra.Spawning
---@field triggers? tephra.Trigger[]
---@field modules? tephra.ModuleInstance[]

---Its particles are written once, at birth, and the GPU works out the rest. docs/rings.md has the formulas.
---@class tephra.RingEmitter: tephra.Spawning
---@field shape? tephra.ModuleInstance|tephra.ModuleInstance[] Such as fx.box or fx.circle.
---@field velocity? tephra.VectorValue|tephra.ModuleInstance|tephra.ModuleInstance[] Modules in a list add up.
---@field lifetime? number|tephra.Param|tephra.Curve Seconds; 1 by default.
---@field lifetime_randomness? number|tephra.Param|tephra.Curve A particle ages up to 1 + this times as fast.
---@field end_velocity? number|tephra.Param|tephra.Curve A multiple of the birth velocity; 1 by default.
---@field gravity? tephra.VectorLike|tephra.Vec3|tephra.Param|tephra.Curve An acceleration.
---@field start_size? tephra.NumberValue Metres; 1 by default.
---@field end_size? tephra.NumberValue The start size by default.
---@field spin? tephra.NumberValue Radians a second.
---@field color? tephra.ColorValue
---@field color_amount? number|tephra.Param|tephra.Curve Brightens the colour with age, in place of the fade.
---@field motion? "xna"|"course"
---@field min_interval? number Lets `emit` add only one particle in this many seconds.
---@field total? integer Stops the emitter for good after this many births; 0, the default, is no limit.
---@field settings? string An XML settings file in the pack, which the other keys override.

---@class tephra.EmitOptions
---@field count? integer
---@field position? tephra.VectorLike|tephra.Vec3
---@field velocity? tephra.VectorLike|tephra.Vec3

---A playing effect, as its hooks see it.
---@class tephra.Effect
---@field name string
---@field position tephra.Vec3
---@field rotation tephra.Quaternion
---@field stop fun(self: tephra.Effect) Stops spawning, and lets the particles finish.
---@field kill fun(self: tephra.Effect)
---@field restart fun(self: tephra.Effect) Once the hook has returned.
---@field set fun(self: tephra.Effect, param: string, value: tephra.Constant)
---@field get fun(self: tephra.Effect, param: string): any
---@field emit fun(self: tephra.Effect, emitter?: string, options?: tephra.EmitOptions)
---@field move fun(self: tephra.Effect, position?: tephra.VectorLike|tephra.Vec3, rotation?: tephra.RotationLike)
---@field teleport fun(self: tephra.Effect, position?: tephra.VectorLike|tephra.Vec3, rotation?: tephra.RotationLike)
---@field count fun(self: tephra.Effect, emitter?: string): integer
---@field alive fun(self: tephra.Effect): boolean

---@class tephra.Event
---@field type string The name that ctx.emit, a trigger or a timed event gave.
---@field object tephra.Effect
---@field position tephra.Vec3 The particle's, in the world.
---@field velocity tephra.Vec3 Before any impact.
---@field normal tephra.Vec3 Zero except at a collision.
---@field age number Seconds from it to the end of the step.

---@class tephra.EffectDefinition
---@field name string
---@field params? table<string, tephra.Constant|tephra.Point> Defaults, which give the types too.
---@field emitters? (tephra.Emitter|tephra.RingEmitter)[]
---@field tint? tephra.ColorValue Multiplies all that the effect draws.
---@field hue? tephra.NumberValue Turns the hue of all that it draws, textures too: math.pi makes orange blue.
---@field duration? number All spawning ends then.
---@field loop? boolean It starts again instead.
---@field events? {time: number, name: string}[]
---@field priority? integer At the world's particle budget, the lowest give way first.
---@field sleep_distance? number In place of the world's. `math.huge` never sleeps.
---@field on_start? fun(effect: tephra.Effect)
---@field on_event? fun(effect: tephra.Effect, event: tephra.Event)
---@field on_finish? fun(effect: tephra.Effect)

---@class tephra.PlayOptions
---@field position? tephra.VectorLike|tephra.Vec3
---@field rotation? tephra.RotationLike
---@field scale? number
---@field seed? integer
---@field params? table<string, tephra.Constant>

---@class tephra.Cone
---@field direction? tephra.VectorValue Up by default.
---@field angle? tephra.NumberValue Radians from the direction to the edge.
---@field speed? tephra.NumberValue

---@class tephra.Spray
---@field direction? tephra.VectorValue Up by default.
---@field along? tephra.NumberValue Speed along the direction.
---@field across? tephra.NumberValue Speed at right angles to it, at a random bearing.

---@class tephra.Force
---@field over_life? tephra.NumberValue Multiplies its effect. A curve runs over the particle's life.

---@class tephra.CurlNoise: tephra.Force
---@field strength? tephra.NumberValue The typical speed; 1 by default.
---@field frequency? tephra.NumberValue Swirls in a metre; 0.5 by default.
---@field scroll? tephra.VectorValue The velocity of the pattern.
---@field octaves? tephra.NumberValue 1 to 4.

---@class tephra.Vortex: tephra.Force
---@field center? tephra.VectorValue In the effect's frame, or an fx.point parameter.
---@field axis? tephra.VectorValue Up by default.
---@field speed? tephra.NumberValue Of the air round the axis; 2 by default.
---@field pull? tephra.NumberValue Its speed towards the axis.
---@field lift? tephra.NumberValue Its speed along the axis.
---@field drag? tephra.NumberValue How fast particles take it up; 4 by default.
---@field radius? tephra.NumberValue How far it reaches; 0, the default, is everywhere.
---@field falloff? tephra.NumberValue The share of the radius over which it fades; 1 by default.

---@class tephra.Attractor: tephra.Force
---@field center? tephra.VectorValue In the effect's frame, or an fx.point parameter.
---@field strength? tephra.NumberValue An acceleration; 10 by default. Below 0 it repels.
---@field radius? tephra.NumberValue How far it reaches; 0, the default, is everywhere.
---@field falloff? tephra.NumberValue The share of the radius over which it fades; 1 by default.
---@field kill_radius? tephra.NumberValue

---@class tephra.Wind: tephra.Force
---@field velocity? tephra.VectorValue In the world.
---@field drag? tephra.NumberValue How fast particles take it up; 1 by default.
---@field gust? tephra.NumberValue The share by which its speed varies.
---@field gust_frequency? tephra.NumberValue 0.5 by default.

---@class tephra.Orbit: tephra.Force
---@field center? tephra.VectorValue In the effect's frame, or an fx.point parameter.
---@field axis? tephra.VectorValue Up by default.
---@field speed? tephra.NumberValue Radians a second; 1 by default.
---@field outward? tephra.NumberValue Speed away from the axis.

---@class tephra.Volume
---@field center? tephra.VectorValue In the effect's frame, or an fx.point parameter.
---@field outside? boolean|tephra.Param Kills outside it, and not inside.

---@class tephra.KillPlane: tephra.Volume
---@field normal? tephra.VectorValue Up by default. Behind it is inside.

---@class tephra.KillBox: tephra.Volume
---@field size? tephra.VectorValue

---@class tephra.KillSphere: tephra.Volume
---@field radius? tephra.NumberValue

---@class tephra.Collide
---@field radius? tephra.NumberValue
---@field bounce? tephra.NumberValue 0 to 1; 0.4 by default.
---@field friction? tephra.NumberValue 0.4 by default.
---@field rest_speed? tephra.NumberValue A slower bounce ends in rest; 0.25 by default.
---@field kill? boolean|tephra.Param
---@field stick? boolean|tephra.Param

---@class tephra.Circle
---@field radius? tephra.NumberValue 1 by default.
---@field center? tephra.VectorValue
---@field axis? tephra.VectorValue It lies across this; up by default.
---@field speed? tephra.NumberValue Away from the centre.

---@class tephra.ConeShape
---@field direction? tephra.VectorValue Up by default.
---@field height? tephra.NumberValue
---@field radius? tephra.NumberValue Of the wide end.
---@field surface? boolean|tephra.Param
---@field center? tephra.VectorValue The tip.
---@field speed? tephra.NumberValue Away from the tip.

---@class tephra.MeshSurface
---@field mesh string|tephra.BoxMesh
---@field scale? tephra.NumberValue
---@field center? tephra.VectorValue
---@field speed? tephra.NumberValue Along the normal.

---@alias tephra.Ease "linear"|"smooth"|"in"|"out"|"in_out"|"in_cubic"|"out_cubic"|"step"

---@class tephra.Keys
---@field [integer] {[1]: number, [2]: tephra.Constant, ease?: tephra.Ease} A time from 0 to 1, and a value.
---@field ease? tephra.Ease From each key that has none of its own to the next.

---@class tephra.BoxMesh
---@field [integer] number The whole sides.
---@field size? tephra.VectorLike|number The same, by name.
---@field color? tephra.ColorLike
---@field texture? string

---@class tephra.Voronoi
---@field pieces? integer 24 by default.
---@field seed? integer
---@field inside? {color?: tephra.ColorLike, texture?: string, uv_scale?: number} The look of the cut faces.

---@class tephra.FragmentRules
---@field health? number 20 by default.
---@field mass_scale? number
---@field ignore_damage? boolean It never moves, and is an anchor for `support`.
---@field only_on_full_destruction? boolean No hit detaches it. True by default.

---@class tephra.Partial
---@field radius? number Of the sphere that a hit sweeps: 0.5 by default.
---@field damage_to_impulse? number 2 by default.
---@field max_impulse? number 100 by default.
---@field support? boolean Fragments fall when nothing joins them to an anchor.

---@class tephra.DestructibleDefinition
---@field name string
---@field mesh? string|tephra.BoxMesh The intact object.
---@field fragments? string|tephra.Voronoi
---@field health? number 100 by default.
---@field density? number 1000 by default.
---@field friction? number 0.6 by default.
---@field restitution? number 0.2 by default.
---@field impulse? {strength?: number, radius?: number, as_velocity?: boolean} That a break gives its fragments.
---@field tumble? number The most spin that a fragment leaves with, in rad/s. 0 by default.
---@field collide_fragments? boolean True by default.
---@field lifespan? number 10 by default. `math.huge` is for ever.
---@field ending? "shrink"|"fade"
---@field cull_distance? number 80 by default.
---@field partial? tephra.Partial|boolean Without it the object breaks whole.
---@field fragment? tephra.FragmentRules
---@field overrides? table<string, tephra.FragmentRules> By fragment name, with * and ?. The more specific wins.
---@field effects? tephra.FragmentEffect[]
---@field on_damage? fun(object: tephra.Object, hit: tephra.Hit)
---@field on_break? fun(object: tephra.Object, hit: tephra.Hit)
---@field on_detach? fun(object: tephra.Object, fragment: tephra.Fragment)
---@field on_settle? fun(object: tephra.Object)

---An effect that fragments carry from when they come loose.
---@class tephra.FragmentEffect
---@field effect string
---@field fragments? string A name, with * and ?.
---@field count? integer Of one object's fragments, the largest first; 4 by default.
---@field duration? number Seconds until it is stopped.
---@field upright? boolean It does not tumble with the fragment.

---Read-only. One that a destructible's own hook is given may be kept, and one that a rule is given may not.
---@class tephra.Object
---@field name string
---@field id integer|string|nil
---@field state "intact"|"queued"|"broken"|"gone"
---@field health number
---@field max_health number
---@field lifespan number
---@field position tephra.Vec3
---@field rotation tephra.Quaternion
---@field scale number
---@field cosmetic boolean Whether it is debris.
---@field damage_to_impulse number In a rule only.
---@field max_impulse number In a rule only.

---Read-only, and only while its hook runs.
---@class tephra.Hit
---@field point tephra.Vec3
---@field normal tephra.Vec3
---@field amount number
---@field radius number The object's `partial.radius`. In a rule only.

---Read-only, and only while its hook runs.
---@class tephra.Fragment
---@field name string
---@field health number
---@field mass number
---@field distance number From the hit.
---@field position tephra.Vec3 Of its centre of mass.
---@field velocity tephra.Vec3
---@field attached boolean
---@field ignore_damage boolean
---@field only_on_full_destruction boolean

---Read-only, and only while its rule runs.
---@class tephra.Status
---@field fps number
---@field fps_reported boolean Otherwise `fps` comes from the steps' lengths.
---@field wave_size number
---@field large_wave number
---@field fragments integer Loose ones.
---@field detail "high"|"low"
---@field role "standalone"|"server"|"dedicated"|"client"

---Each rule is given the result so far, and returns the next.
---@class tephra.Policy
---@field debris_lifespan? fun(seconds: number, status: tephra.Status, object: tephra.Object): number
---@field fragment_budget? fun(count: number, status: tephra.Status): number
---@field fragment_lifespan? fun(seconds: number, status: tephra.Status, object: tephra.Object): number
---@field fragment_damage? fun(amount: number, hit: tephra.Hit, piece: tephra.Fragment, object: tephra.Object): number
---@field can_detach? fun(allowed: boolean, piece: tephra.Fragment, object: tephra.Object): boolean
---@field detach_impulse? fun(strength: number, damage: number, piece: tephra.Fragment, object: tephra.Object): number
---@field should_preload? fun(preload: boolean, health_fraction: number, object: tephra.Object): boolean
---@field spawn_scale? fun(scale: number, status: tephra.Status): number

---@class tephra.DebrisOptions
---@field position? tephra.VectorLike|tephra.Vec3
---@field rotation? tephra.RotationLike
---@field velocity? tephra.VectorLike|tephra.Vec3
---@field scale? number

---@class tephra.Blast
---@field origin tephra.VectorLike|tephra.Vec3
---@field radius number
---@field falloff? "linear"|"constant" Linear by default.

---@class tephra.DamageBlast: tephra.Blast
---@field amount number

---@class tephra.ImpulseBlast: tephra.Blast
---@field strength number In N s.
---@field as_velocity? boolean The strength is in m/s.

---@class tephra
---@field box_mesh fun(box: tephra.BoxMesh): tephra.BoxMesh Centred on the origin.
---@field voronoi fun(cut?: tephra.Voronoi): tephra.Voronoi Cuts the destructible's `mesh` into cells.
---@field emitter fun(emitter: tephra.Emitter): tephra.Emitter
---@field ring_emitter fun(emitter: tephra.RingEmitter): tephra.RingEmitter
---@field sprite fun(sprite?: tephra.Sprite): tephra.Sprite
---@field ribbon fun(ribbon?: tephra.Ribbon): tephra.Ribbon One strip through the particles, in birth order.
---@field trail fun(trail?: tephra.Trail): tephra.Trail A strip behind each particle.
---@field beam fun(beam: tephra.Beam): tephra.Beam A strip between two points for each particle.
---@field mesh fun(mesh: tephra.MeshFigure): tephra.MeshFigure A mesh for each particle.
---@field orientation fun(orientation?: tephra.Orientation): tephra.ModuleInstance Turns mesh particles.
---@field range fun(min: tephra.Constant|tephra.Param, max: tephra.Constant|tephra.Param): tephra.Range Drawn at birth.
---@field curve fun(keys: tephra.Keys): tephra.Curve
---@field param fun(name: string): tephra.Param One of the effect's parameters.
---@field point fun(position: tephra.VectorLike): tephra.Point Declares an effect parameter that is a world position.
---@field vec3 fun(x?: tephra.Operand, y?: number, z?: number): tephra.Vec3 From three numbers, or a copy of a vector.
---@field lifetime fun(seconds: tephra.NumberValue): tephra.ModuleInstance 0 never dies.
---@field until_stopped fun(seconds?: tephra.NumberValue): tephra.ModuleInstance A lifetime that waits for the stop.
---@field position fun(offset: tephra.VectorValue): tephra.ModuleInstance A point to start from.
---@field circle fun(circle?: tephra.Circle): tephra.ModuleInstance Its rim; `disc` is filled.
---@field box fun(box?: {size?: tephra.VectorValue, center?: tephra.VectorValue}): tephra.ModuleInstance
---@field sphere fun(sphere?: {radius?: tephra.NumberValue, surface?: boolean, center?: any}): tephra.ModuleInstance
---@field disc fun(disc?: {radius?: tephra.NumberValue, center?: tephra.VectorValue}): tephra.ModuleInstance
---@field velocity fun(velocity: tephra.VectorValue): tephra.ModuleInstance
---@field cone fun(cone?: tephra.Cone): tephra.ModuleInstance
---@field spray fun(spray?: tephra.Spray): tephra.ModuleInstance
---@field inherit_velocity fun(fraction?: tephra.NumberValue): tephra.ModuleInstance
---@field size fun(metres: tephra.VectorValue): tephra.ModuleInstance
---@field color fun(color: tephra.ColorValue): tephra.ModuleInstance
---@field rotation fun(radians: tephra.NumberValue): tephra.ModuleInstance
---@field spin fun(radians_a_second: tephra.NumberValue): tephra.ModuleInstance Anticlockwise.
---@field gravity fun(acceleration?: tephra.VectorLike|tephra.Varying): tephra.ModuleInstance The Earth's by default.
---@field drag fun(rate: tephra.NumberValue): tephra.ModuleInstance
---@field line fun(line?: {from?: tephra.VectorValue, to?: tephra.VectorValue}): tephra.ModuleInstance
---@field cone_shape fun(settings?: tephra.ConeShape): tephra.ModuleInstance
---@field mesh_surface fun(settings: tephra.MeshSurface): tephra.ModuleInstance
---@field curl_noise fun(settings?: tephra.CurlNoise): tephra.ModuleInstance
---@field vortex fun(settings?: tephra.Vortex): tephra.ModuleInstance
---@field attractor fun(settings?: tephra.Attractor): tephra.ModuleInstance
---@field wind fun(settings?: tephra.Wind): tephra.ModuleInstance
---@field orbit fun(settings?: tephra.Orbit): tephra.ModuleInstance
---@field kill_plane fun(settings?: tephra.KillPlane): tephra.ModuleInstance
---@field kill_box fun(settings?: tephra.KillBox): tephra.ModuleInstance
---@field kill_sphere fun(settings?: tephra.KillSphere): tephra.ModuleInstance
---@field collide fun(settings?: tephra.Collide): tephra.ModuleInstance
---@field speed_limit fun(speed: tephra.NumberValue): tephra.ModuleInstance
---@field size_over_life fun(factor: tephra.VectorValue): tephra.ModuleInstance
---@field color_over_life fun(factor: tephra.ColorValue): tephra.ModuleInstance
---@field speed_over_life fun(factor: tephra.NumberValue): tephra.ModuleInstance
local fx = {}

---Defines an effect that the game can play by name.
---@param definition tephra.EffectDefinition
---@return tephra.EffectDefinition
function fx.effect(definition) end

---Defines a module. Call the result, with settings, to put an instance in an emitter.
---@param definition tephra.ModuleDefinition
---@return tephra.Module
function fx.module(definition) end

---Inside a hook: plays an effect once the hook has returned. A bare name means one of this pack's.
---@param name string
---@param options? tephra.PlayOptions
function fx.play(name, options) end

---Defines a kind of object that the game can place by name.
---@param definition tephra.DestructibleDefinition
---@return tephra.DestructibleDefinition
function fx.destructible(definition) end

---Adds rules to the world's policy. They run after the built-in ones and those of earlier packs.
---@param rules tephra.Policy
function fx.policy(rules) end

---Inside a hook: breaks a cosmetic object once the hook has returned.
---@param name string
---@param options? tephra.DebrisOptions
function fx.debris(name, options) end

---Inside a hook: damages an object once the hook has returned. It does nothing on a client.
---@param object tephra.Object
---@param amount number
---@param hit? {point?: tephra.VectorLike|tephra.Vec3, normal?: tephra.VectorLike|tephra.Vec3}
function fx.damage(object, amount, hit) end

---Inside a hook: damages the objects in a sphere once the hook has returned. It does nothing on a client.
---@param blast tephra.DamageBlast
function fx.radial_damage(blast) end

---Inside a hook: pushes the loose fragments in a sphere once the hook has returned.
---@param blast tephra.ImpulseBlast
function fx.radial_impulse(blast) end

---A plain copy of a definition, for a patch to edit. The keys that are listed are an effect's.
---@class tephra.Draft
---@field [string] any
---@field name string It cannot be changed.
---@field params table<string, any>
---@field emitters table<integer|string, tephra.EmitterDraft|tephra.Emitter|nil> A list that also answers to names.
---@field on_start? function
---@field on_event? function
---@field on_finish? function

---It has the keys that its emitter was given.
---@class tephra.EmitterDraft
---@field modules table<integer|string, any> A list that also answers to labels. A built-in's one setting is `value`.
---@field [string] any

---Changes a definition, usually another pack's. Patches run in load order, once every pack has loaded.
---@param name string "pack:name"
---@param edit fun(def: tephra.Draft, name: string)
function fx.patch(name, edit) end

---Changes every definition of a kind, in every pack.
---@param kind "effect"|"destructible"|"scene"
---@param edit fun(def: tephra.Draft, name: string)
function fx.patch_all(kind, edit) end

---Has one of this pack's files stand in for a dependency's, wherever that is used.
---@param target string As in "base:textures/flame.png".
---@param path string
function fx.override(target, path) end

---What an override may change.
---@class tephra.ActorSettings
---@field effect? string
---@field destructible? string
---@field position? tephra.VectorLike In the frame of its scene.
---@field rotation? tephra.RotationLike
---@field scale? number
---@field params? table<string, any> Of an effect.
---@field bounds? {min: tephra.VectorLike, max: tephra.VectorLike} In the actor's own frame. By default its kind's.
---@field grid? string
---@field layers? string[]
---@field references? string[] Actors that it must load with, such as "farm/door".
---@field always_loaded? boolean
---@field disabled? boolean It is left out.
---@field overrides? table<string, tephra.ActorSettings> For this instance of a nested scene, by actor.

---It has one of `effect`, `destructible` and `scene`.
---@class tephra.Actor: tephra.ActorSettings
---@field name string
---@field scene? string

---@class tephra.Grid
---@field cell_size? number 128 by default.
---@field range? number 256 by default: a source wants the cells whose content is this near.
---@field margin? number 0.1 by default: it keeps them until they are farther by this share of the range.

---@class tephra.SceneDefinition
---@field name string
---@field grids? table<string, tephra.Grid> "main" always exists.
---@field layers? table<string, "unloaded"|"loaded"|"activated"> Their states until the game sets them.
---@field actors? tephra.Actor[]

---Defines effects and destructibles that come and go, cell by cell, as the game's sources move about.
---@param definition tephra.SceneDefinition
---@return tephra.SceneDefinition
function fx.scene(definition) end

return fx
