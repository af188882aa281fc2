// An effect's default bounds. They come from its settings and not from running it, and use no
// function that libraries round differently, so every machine partitions a scene alike.
#include "world/scenes/scenes.h"

#include "assets/meshes.h"
#include "particles/triggers.h"
#include "ring/state.h"

static const double IMMORTAL_SECONDS = 5;
static const double FARTHEST = 1e12; // metres

typedef struct span
{
    double low, high;
} span;

// What an emitter's modules add up to.
typedef struct flight
{
    span place[3], velocity[3], gravity[3];
    span flow[3]; // a velocity that drag does not slow
    double life, drag, size, growth, haste;
} flight;

static span span_of(const tp_value *value, const double *params, uint32_t component)
{
    span result = {HUGE_VAL, -HUGE_VAL};
    if (value->a.point || value->b.point)
        return (span){0, 0}; // it could be anywhere
    bool curve = value->kind == TEPHRA_VALUE_CURVE;
    for (uint32_t i = 0; i < (curve ? value->curve.key_count : 2); i++)
    {
        double end[4];
        if (!curve)
            tp_operand_get(i > 0 && value->kind == TEPHRA_VALUE_RANGE ? &value->b : &value->a,
                           params, end);
        double number = curve ? value->curve.keys[i].value[component] : end[component];
        result = (span){fmin(result.low, number), fmax(result.high, number)};
    }
    return result;
}

static double magnitude(span s)
{
    return fmax(fabs(s.low), fabs(s.high));
}

static span times(span a, span b)
{
    double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (span){fmin(fmin(p, q), fmin(r, s)), fmax(fmax(p, q), fmax(r, s))};
}

static void add(span *sum, span more, double either_way)
{
    *sum = (span){sum->low + more.low - either_way, sum->high + more.high + either_way};
}

// A component of the direction that is the module's first setting, made of length 1.
static span heading(const tp_module *module, const double *params, uint32_t component)
{
    double direction[3];
    for (uint32_t c = 0; c < 3; c++)
    {
        span part = span_of(&module->inputs[0].value, params, c);
        if (part.low != part.high)
            return (span){-1, 1};
        direction[c] = part.low;
    }
    double length = tp_position_length((tephra_position){direction[0], direction[1], direction[2]});
    double share = length > 0 ? direction[component] / length : component == 1;
    return (span){share, share};
}

static span hull(span a, span b)
{
    return (span){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static span mesh_span(tp_mesh *mesh, uint32_t component)
{
    tp_mesh_finish(mesh);
    const tp_mesh_contents *contents = tp_mesh_contents_of(mesh);
    const tp_box *box = contents ? &contents->intact->box : &(tp_box){0};
    return (span){box->min[component], box->max[component]};
}

static void add_axis(flight *self, const tp_module *module, const double *params, uint32_t c)
{
    const tp_input *in = module->inputs;
    span way = {0, 0};
    switch (module->kind)
    {
    case TP_POSITION:
        add(&self->place[c], span_of(&in[0].value, params, c), 0);
        break;
    case TP_BOX:
        add(&self->place[c], span_of(&in[1].value, params, c),
            magnitude(span_of(&in[0].value, params, c)) / 2);
        break;
    case TP_SPHERE:
        add(&self->place[c], span_of(&in[2].value, params, c),
            magnitude(span_of(&in[0].value, params, 0)));
        break;
    case TP_DISC:
        add(&self->place[c], span_of(&in[1].value, params, c),
            c == 1 ? 0 : magnitude(span_of(&in[0].value, params, 0)));
        break;
    case TP_CIRCLE:
        add(&self->place[c], span_of(&in[2].value, params, c),
            magnitude(span_of(&in[1].value, params, 0)));
        add(&self->velocity[c], way, magnitude(span_of(&in[3].value, params, 0)));
        break;
    case TP_LINE:
        add(&self->place[c],
            hull(span_of(&in[0].value, params, c), span_of(&in[1].value, params, c)), 0);
        break;
    case TP_CONE_SHAPE:
        way = times(heading(module, params, c), hull(way, span_of(&in[1].value, params, 0)));
        add(&self->place[c], way, magnitude(span_of(&in[2].value, params, 0)));
        add(&self->place[c], span_of(&in[4].value, params, c), 0);
        add(&self->velocity[c], (span){0, 0}, magnitude(span_of(&in[5].value, params, 0)));
        break;
    case TP_MESH_SURFACE:
        add(&self->place[c], times(mesh_span(module->mesh, c), span_of(&in[0].value, params, 0)),
            0);
        add(&self->place[c], span_of(&in[1].value, params, c), 0);
        add(&self->velocity[c], (span){0, 0}, magnitude(span_of(&in[2].value, params, 0)));
        break;
    case TP_VELOCITY:
        add(&self->velocity[c], span_of(&in[0].value, params, c), 0);
        break;
    case TP_CONE: // a chord is no longer than its arc
        add(&way, heading(module, params, c), magnitude(span_of(&in[1].value, params, 0)));
        way = (span){fmax(way.low, -1), fmin(way.high, 1)};
        add(&self->velocity[c], times(way, span_of(&in[2].value, params, 0)), 0);
        break;
    case TP_SPRAY:
        way = heading(module, params, c);
        add(&self->velocity[c], times(way, span_of(&in[1].value, params, 0)),
            magnitude(way) == 1 && way.low == way.high
                ? 0
                : magnitude(span_of(&in[2].value, params, 0)));
        break;
    case TP_GRAVITY:
        add(&self->gravity[c], span_of(&in[0].value, params, c), 0);
        break;
    default:
        break;
    }
}

static double largest(const tp_value *value, const double *params)
{
    double least, greatest;
    tp_value_limits(value, params, TP_MIN(value->components, 2), &least, &greatest);
    return magnitude((span){least, greatest});
}

// The last setting of a force multiplies its effect.
static span share_of(const tp_module *force, const double *params)
{
    return span_of(&force->inputs[force->info.param_count - 1].value, params, 0);
}

// Air carries a particle no faster than it moves itself.
static void add_flow(flight *self, const tp_module *module, const double *params)
{
    const tp_input *in = module->inputs;
    double either_way = 0;
    if (module->kind == TP_CURL_NOISE)
        either_way = largest(&in[0].value, params) * magnitude(share_of(module, params));
    else if (module->kind == TP_VORTEX)
        either_way = largest(&in[2].value, params) + largest(&in[3].value, params) +
                     largest(&in[4].value, params);
    else if (module->kind == TP_WIND)
        self->drag +=
            fmax(times(span_of(&in[1].value, params, 0), share_of(module, params)).low, 0);
    for (uint32_t c = 0; c < 3; c++)
    {
        double gust = module->kind == TP_WIND ? largest(&in[2].value, params) : 0;
        span air = module->kind == TP_WIND ? span_of(&in[0].value, params, c) : (span){0, 0};
        add(&self->flow[c], times(air, (span){1 - gust, 1 + gust}), either_way);
    }
}

// How far an attractor or an orbit takes a particle from where it would be, which is `within`.
// Unless it drives them outwards, that is at most to the other side of its centre.
static double detour(const tp_module *module, const double *params, const span within[3],
                     double life, double fall)
{
    const tp_input *in = module->inputs;
    double arm[3];
    for (uint32_t c = 0; c < 3; c++)
    {
        span centre = span_of(&in[0].value, params, c);
        arm[c] = magnitude((span){within[c].low - centre.high, within[c].high - centre.low});
    }
    double radius = tp_position_length((tephra_position){arm[0], arm[1], arm[2]});
    span share = share_of(module, params);
    if (module->kind == TP_ORBIT)
        return radius * fmin(largest(&in[2].value, params) * magnitude(share) * life, 2) +
               largest(&in[3].value, params) * magnitude(share) * life;
    span pull = times(span_of(&in[1].value, params, 0), share);
    return fmax(fmin(pull.high * fall, 2 * radius), -pull.low * fall);
}

static void add_module(flight *self, const tp_module *module, const double *params)
{
    if (module->kind == TP_CUSTOM)
        return;
    const tp_value *first = &module->inputs[0].value;
    if (module->kind == TP_LIFETIME)
        self->life = largest(first, params);
    else if (module->kind == TP_DRAG)
        self->drag += fmax(span_of(first, params, 0).low, 0);
    else if (module->kind == TP_SIZE)
        self->size = largest(first, params);
    else if (module->kind == TP_SIZE_OVER_LIFE)
        self->growth *= largest(first, params);
    else if (module->kind == TP_SPEED_OVER_LIFE)
        self->haste *= largest(first, params);
    else if (module->kind >= TP_CURL_NOISE && module->kind <= TP_WIND)
        add_flow(self, module, params);
    for (uint32_t c = 0; c < 3; c++)
        add_axis(self, module, params, c);
}

static void add_ring(flight *self, const tp_ring_def *ring, const double *params)
{
    self->life = largest(&ring->lifetime, params);
    self->size = fmax(largest(&ring->start_size, params), largest(&ring->end_size, params));
    self->haste = fmax(largest(&ring->end_velocity, params), 1);
    for (uint32_t c = 0; c < 3; c++)
        self->gravity[c] = span_of(&ring->gravity, params, c);
}

static tephra_bounds emitter_reach(const tp_emitter_def *def, const double *params)
{
    flight self = {.size = 1, .growth = 1, .haste = 1};
    for (uint32_t i = 0; i < def->info.module_count; i++)
        add_module(&self, &def->modules[i], params);
    if (def->info.ring)
        add_ring(&self, def->store_def, params);

    // Under drag, a launch carries for 1 / drag seconds, and a fall keeps to its terminal speed.
    double life = self.life > 0 ? self.life : IMMORTAL_SECONDS;
    double coast = self.drag > 0 ? fmin(life, 1 / self.drag) : life;
    double fall = life * fmin(life / 2, coast);
    span all[3];
    for (int c = 0; c < 3; c++)
    {
        all[c] = self.place[c];
        add(&all[c], times(self.velocity[c], (span){0, coast * self.haste}), 0);
        add(&all[c], times(self.gravity[c], (span){0, fall * self.haste}), 0);
        add(&all[c], times(self.flow[c], (span){0, life * self.haste}), 0);
    }
    double margin = self.size * self.growth / 2;
    for (uint32_t i = 0; i < def->info.module_count; i++)
        if (def->modules[i].kind == TP_ATTRACTOR || def->modules[i].kind == TP_ORBIT)
            margin += detour(&def->modules[i], params, all, life * self.haste, fall * self.haste);
    for (int c = 0; c < 3; c++)
        all[c] = (span){fmin(fmax(all[c].low - margin, -FARTHEST), FARTHEST),
                        fmax(fmin(all[c].high + margin, FARTHEST), -FARTHEST)};
    return (tephra_bounds){{all[0].low, all[1].low, all[2].low},
                           {all[0].high, all[1].high, all[2].high}};
}

static uint64_t count_settings(const tp_emitter_def *def)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < def->info.module_count; i++)
    {
        const tp_module *module = &def->modules[i];
        count += module->kind == TP_CUSTOM;
        for (uint32_t k = 0; module->kind != TP_CUSTOM && k < module->info.param_count; k++)
            count += 1 + module->inputs[k].value.curve.key_count;
    }
    return count + (def->info.ring ? TEPHRA_MAX_KEYS : 1);
}

typedef struct family
{
    const tp_definition *definition;
    const double *params;
    uint64_t met; // a bit for each emitter
    uint64_t work;
    tephra_bounds reach[TEPHRA_MAX_EMITTERS];
} family;

// With its sub-emitters', which start wherever its particles get to. A cycle counts once.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than TEPHRA_MAX_EMITTERS
static tephra_bounds family_reach(family *self, uint32_t index)
{
    if (self->met >> index & 1)
        return self->reach[index];
    self->met |= (uint64_t)1 << index;
    const tp_emitter_def *def = &self->definition->emitters[index];
    const tephra_bounds own = self->reach[index] = emitter_reach(def, self->params);
    tephra_bounds all = own;
    self->work += count_settings(def) + (def->triggers ? def->triggers->count : 0);
    for (uint32_t i = 0; def->triggers && i < def->triggers->count; i++)
    {
        int32_t target = def->triggers->items[i].target;
        tephra_bounds child =
            target < 0 ? (tephra_bounds){0} : family_reach(self, (uint32_t)target);
        tp_bounds_merge(&all, &(tephra_bounds){tp_position_plus(own.min, child.min, 1),
                                               tp_position_plus(own.max, child.max, 1)});
    }
    return self->reach[index] = all;
}

tephra_bounds tp_definition_reach(const tp_definition *definition, const double *params,
                                  uint64_t *work)
{
    family self = {.definition = definition, .params = params};
    tephra_bounds all = definition->info.emitter_count > 0 ? TP_EMPTY_BOUNDS : (tephra_bounds){0};
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
    {
        tephra_bounds one = family_reach(&self, i);
        tp_bounds_merge(&all, &one);
    }
    *work += self.work;
    return all;
}
