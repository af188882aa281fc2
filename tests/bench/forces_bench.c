// Curl noise and collision with a plane, against the same maths for one particle at a time. The
// peers use the engine's own formulas, and this file is compiled without the vectoriser.
#include "scene.h"

#include "base/boxes.h"
#include "base/names.h"
#include "particles/bounce.h"
#include "particles/noise.h"

#include <stdlib.h>

enum
{
    FEW = 4096, // they stay in cache, so the maths is what takes the time
    MANY = 131072,
    SEED = 7,
    NOISE_STEPS = 20,
    FALL_STEPS = 240, // they fall, bounce, slide and rest
};

static const float DT = (float)SCENE_DT, GRAVITY = -9.81F;

typedef struct particle
{
    float life, lifetime, rotation, spin;
    tephra_vec3 position, old_position, base_velocity, velocity;
    tephra_vec3 point, normal, impact_velocity;
    float impact_age;
    uint32_t impacts;
    bool resting;
} particle;

typedef struct contest
{
    tephra_world *world;
    tephra_effect effect;
    int steps;
    uint32_t count;
    bool collides;
    bool alone; // the cost of a step without the module is taken off
    tp_noise_origin origin;
    tephra_vec3 normal;
    float offset;
    particle *start, *particles;
    tp_box extent;
} contest;

static void collide(const contest *self, particle *p, tephra_vec3 pull)
{
    tephra_vec3 normal = self->normal, velocity = p->base_velocity;
    float height = tp_dot(normal, p->old_position) - self->offset - TP_LEAST_RADIUS;
    float along = tp_dot(normal, velocity), rise = along * DT;
    p->impacts = 0;
    if (height + rise >= (p->resting ? TP_REST_GAP : 0))
    {
        p->resting = false;
        return;
    }
    if (rise >= 0)
        return;
    tephra_vec3 sliding = tp_add_scaled(velocity, normal, -along);
    if (p->resting && tp_dot(sliding, sliding) < (0.4F * along) * (0.4F * along))
    {
        p->position = p->old_position;
        p->base_velocity = (tephra_vec3){0};
        p->spin = 0;
        return;
    }
    float fraction = p->resting || height < 0 ? 0 : height / -rise;
    tp_strike strike = {normal, 0.4F, 0.4F, 0.25F, tp_dot(pull, normal), fraction};
    float rising = p->resting ? 0 : tp_rising_speed(&strike, velocity), left = (1 - fraction) * DT;
    tp_rebound rebound = tp_rebound_from(&strike, velocity, rising > 0);
    tephra_vec3 at = tp_add_scaled(p->old_position, velocity, fraction * DT);
    at = tp_add_scaled(at, normal, -height - rise * fraction);
    p->position = tp_add_scaled(tp_add_scaled(at, normal, rising * left), rebound.sliding, left);
    p->base_velocity = rebound.velocity;
    if (!p->resting)
    {
        p->impacts = 1;
        p->point = tp_add_scaled(at, normal, -TP_LEAST_RADIUS);
        p->normal = normal;
        p->impact_velocity = velocity;
        p->impact_age = left;
    }
    p->resting = rising == 0;
    if (p->resting && rebound.kept == 0)
        p->spin = 0;
}

// All that a step does to a particle: age, the modules, the move and the bounds.
static TP_ALWAYS_INLINE void step_scalar(contest *self, bool falls, bool with_module)
{
    tp_box extent = TP_EMPTY_BOX;
    for (particle *p = self->particles; p < self->particles + self->count; p++)
    {
        p->life += DT / p->lifetime;
        p->rotation += p->spin * DT;
        p->old_position = p->position;
        if (falls)
            p->base_velocity.y += GRAVITY * DT;
        if (!with_module)
            p->position = tp_add_scaled(p->position, p->base_velocity, DT);
        else if (falls)
        {
            p->position = tp_add_scaled(p->position, p->base_velocity, DT);
            collide(self, p, (tephra_vec3){0, GRAVITY * DT, 0});
        }
        else
        {
            tephra_vec3 flow = tp_curl_noise(&self->origin, tp_scale(p->position, 0.5F));
            p->velocity = tp_add(p->base_velocity, flow);
            p->position = tp_add_scaled(p->position, p->velocity, DT);
        }
        tephra_vec3 at = p->position;
        if (p->life < 1)
            tp_box_merge(&extent, &(tp_box){{at.x, at.y, at.z}, {at.x, at.y, at.z}});
    }
    self->extent = extent;
}

static double time_scalar(contest *self, bool with_module)
{
    memcpy(self->particles, self->start, self->count * sizeof(particle));
    uint32_t mode = tp_float_mode_enter(); // as in a step: no slow denormals
    double start = bench_cpu_ns();
    for (int i = 0; i < self->steps; i++)
        if (!with_module)
            step_scalar(self, self->collides, false);
        else if (self->collides)
            step_scalar(self, true, true);
        else
            step_scalar(self, false, true);
    tp_float_mode_leave(mode);
    return (bench_cpu_ns() - start) / self->steps / self->count;
}

static double measure_scalar(void *context)
{
    contest *self = context;
    double without = self->alone ? time_scalar(self, false) : 0;
    return time_scalar(self, true) - without;
}

static void play(contest *self, bool with_module)
{
    tephra_play_desc desc = tephra_play_desc_default();
    desc.seed = SEED;
    desc.seeded = true;
    tephra_effect_kill(self->world, self->effect);
    self->effect = tephra_world_play(self->world, with_module ? "with" : "without", &desc);
    tephra_world_step(self->world, SCENE_DT);
}

static double time_tephra(contest *self, bool with_module)
{
    play(self, with_module);
    double start = bench_cpu_ns();
    for (int i = 0; i < self->steps; i++)
        tephra_world_step(self->world, SCENE_DT);
    return (bench_cpu_ns() - start) / self->steps / self->count;
}

static double measure_tephra(void *context)
{
    contest *self = context;
    double without = self->alone ? time_tephra(self, false) : 0;
    return time_tephra(self, true) - without;
}

static void define(const contest *self)
{
    const tephra_setting box[] = {{"size", tephra_vector(8, 4, 8)},
                                  {"center", tephra_vector(0, 2.5, 0)}};
    const tephra_setting cone[] = {{"angle", tephra_number(1.5)}, {"speed", tephra_number(5)}};
    const tephra_setting lifetime = {"value", tephra_number(100)};
    const tephra_module_desc modules[] = {
        scene_builtin("box", box, 2),
        scene_builtin("cone", cone, 2),
        scene_builtin("lifetime", &lifetime, 1),
        scene_builtin(self->collides ? "gravity" : "curl_noise", NULL, 0),
        scene_builtin("collide", NULL, 0),
    };
    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.name = "e";
    emitter.max = self->count;
    emitter.bursts = &(tephra_burst){0, tephra_number(self->count)};
    emitter.burst_count = 1;
    emitter.modules = modules;
    emitter.module_count = self->collides ? 5 : 4;
    scene_define_as(self->world, "with", &emitter);
    emitter.module_count--;
    scene_define_as(self->world, "without", &emitter);
}

static const tephra_particle *read_particle(const contest *self, uint32_t index)
{
    const tephra_particle *found = tephra_effect_particle(self->world, self->effect, "e", index);
    bench_require(found != NULL, self->world, "reading a particle");
    return found;
}

static void compete(bench *run, const char *what, bool collides, uint32_t count)
{
    uint32_t emitter_key = (uint32_t)tp_mix64(tp_mix64(SEED) + tp_name_hash("e"));
    uint32_t key = tp_random_key(emitter_key, tp_name_hash("curl_noise"));
    tephra_collider_desc floor = tephra_collider_desc_default();
    contest self = {.world = scene_world(NULL),
                    .steps = collides ? FALL_STEPS : NOISE_STEPS,
                    .count = count,
                    .collides = collides,
                    .alone = count == FEW,
                    .origin = tp_noise_origin_at((tephra_position){0}, key),
                    .normal = floor.normal,
                    .offset = (float)floor.offset,
                    .start = bench_allocate((size_t)2 * count, sizeof(particle))};
    self.particles = self.start + count;
    tephra_world_add_collider(self.world, &floor);
    define(&self);
    play(&self, true);
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_particle *p = read_particle(&self, i);
        self.start[i] = (particle){p->life, p->lifetime, .position = tp_narrow(p->position),
                                   .base_velocity = p->base_velocity};
    }

    bench_result result = bench_compare(run, (bench_side){measure_tephra, &self},
                                        (bench_side){measure_scalar, &self});
    // A rounding can decide whether a bounce is the last, so a few may end apart.
    uint32_t apart = 0;
    for (uint32_t i = 0; i < count; i++)
        apart += !(tp_length(tp_sub(tp_narrow(read_particle(&self, i)->position),
                                    self.particles[i].position)) < 1e-3F);
    bench_require(apart <= (collides ? count / 1000 : 0), NULL, "both ending in the same places");
    bench_report(run, (bench_figure){what, "ns", result, "Scalar C", BENCH_SPEED,
                                     .target = self.alone ? 4 : 0});
    free(self.start);
    tephra_world_destroy(self.world);
}

void bench_forces(bench *run)
{
    compete(run, "What curl noise adds to a step, 4,096 live", false, FEW);
    compete(run, "The whole step with curl noise, 131,072 live", false, MANY);
    compete(run, "What a level floor adds to a step, 4,096 live", true, FEW);
    compete(run, "The whole step with a floor, 131,072 live", true, MANY);
}
