// Births: their times and places, and the built-in spawn modules.
#include "particles/kernels/fields.h"

#include "assets/meshes.h"

#include <string.h>

// Above 0, so that an update module never divides by it or takes it for a frozen particle.
static const double YOUNGEST = 1e-9;

enum
{
    SHAPE_DRAWS = 4 * TEPHRA_MAX_PARAMS, // a shape's own draws follow those of its settings
};

typedef struct spawner
{
    const tp_emitter *emitter;
    const tp_module *module;
    tephra_block *lanes;
    const tp_birth *birth;
    size_t count; // of births
} spawner;

// Up to whole vectors, for loops that write only scratch columns.
static size_t pad(size_t count)
{
    return (count + WIDTH - 1) & ~(size_t)(WIDTH - 1);
}

static void draw(const spawner *self, uint32_t number, float *restrict out)
{
    uint32_t key = tp_random_key(tp_module_key(self->emitter, self->module), number);
    const uint32_t *restrict hashes = self->birth->hashes;
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
        out[lane] = tp_random_unit(hashes[lane] + key);
}

// By each birth's rotation, or with a `sense` of -1 by its inverse.
static void turn(const spawner *self, scratch *restrict vectors, float sense)
{
    const float(*restrict q)[TEPHRA_LANES] = self->birth->poses.rotation;
    float(*restrict v)[TEPHRA_LANES] = vectors->columns;
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        float x = q[0][lane], y = q[1][lane], z = q[2][lane], w = q[3][lane] * sense;
        float tx = 2 * (y * v[2][lane] - z * v[1][lane]);
        float ty = 2 * (z * v[0][lane] - x * v[2][lane]);
        float tz = 2 * (x * v[1][lane] - y * v[0][lane]);
        v[0][lane] += w * tx + y * tz - z * ty;
        v[1][lane] += w * ty + z * tx - x * tz;
        v[2][lane] += w * tz + x * ty - y * tx;
    }
}

// A point stays put while the effect moves, so each birth finds it somewhere else in its own frame.
static void hold_still(const spawner *self, scratch *points)
{
    const tp_effect *effect = self->emitter->effect;
    tp_basis basis = tp_basis_make(effect->pose.rotation, 1);
    tephra_vec3 end = tp_narrow(tp_position_minus(effect->pose.position, self->emitter->anchor));
    const float(*born)[TEPHRA_LANES] = self->birth->poses.position;
    float(*p)[TEPHRA_LANES] = points->columns;
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        tephra_vec3 way = tp_basis_apply(&basis, (tephra_vec3){p[0][lane], p[1][lane], p[2][lane]});
        p[0][lane] = way.x + (end.x - born[0][lane]) / effect->scale;
        p[1][lane] = way.y + (end.y - born[1][lane]) / effect->scale;
        p[2][lane] = way.z + (end.z - born[2][lane]) / effect->scale;
    }
    turn(self, points, -1);
}

static void sample(const spawner *self, uint32_t index, scratch *out)
{
    const tp_input *input = &self->module->inputs[index];
    const tp_value *value = &input->value;
    const tp_uniform *uniform = &self->emitter->uniforms[input->uniform];
    size_t padded = pad(self->count);
    if (value->kind == TEPHRA_VALUE_CURVE)
    {
        sample_curve(&value->curve, self->birth->phases, 4, padded, out);
        return;
    }
    alignas(TP_CACHE_LINE) float random[TEPHRA_LANES];
    for (uint32_t c = 0; c < value->components; c++)
    {
        float low = uniform->low[c], span = uniform->span[c];
        if (value->kind == TEPHRA_VALUE_SINGLE)
        {
            fill(out->columns[c], low, padded);
            continue;
        }
        if (c == 0 || !value->draw_once)
            draw(self, 4 * index + c, random);
        for (size_t lane = 0; lane < padded; lane++)
            out->columns[c][lane] = low + span * random[lane];
    }
    if (value->a.point && (value->kind == TEPHRA_VALUE_SINGLE || value->b.point) &&
        !tp_is_local(self->emitter))
        hold_still(self, out);
}

static void assign(const spawner *self, uint32_t index, float *columns)
{
    scratch value;
    sample(self, index, &value);
    for (size_t c = 0; c < self->module->inputs[index].value.components; c++)
        copy(columns + c * TEPHRA_LANES, value.columns[c], self->count);
}

// Takes vectors in the effect's frame, as it stood at each birth, and adds them to `sum`.
static void add_turned(const spawner *self, scratch *restrict vectors, float (*sum)[TEPHRA_LANES])
{
    const tp_frame *frame = self->birth->frame;
    if (frame->rotation.w != 1 || frame->rotation.x != 0 || frame->rotation.y != 0 ||
        frame->rotation.z != 0 || frame->turn_rate != 0)
        turn(self, vectors, 1);
    float scale = frame->scale;
    for (size_t c = 0; c < 3; c++)
        for (size_t lane = 0, count = self->count; lane < count; lane++)
            sum[c][lane] += vectors->columns[c][lane] * scale;
}

static void spawn_in_box(const spawner *self)
{
    scratch size, place, random;
    sample(self, 0, &size);
    sample(self, 1, &place);
    for (uint32_t c = 0; c < 3; c++)
    {
        draw(self, SHAPE_DRAWS + c, random.columns[c]);
        for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
            place.columns[c][lane] += (random.columns[c][lane] - 0.5F) * size.columns[c][lane];
    }
    add_turned(self, &place, self->lanes->position);
}

static void spawn_in_sphere(const spawner *self)
{
    scratch radius, surface, place, angles, depth;
    sample(self, 0, &radius);
    sample(self, 1, &surface);
    sample(self, 2, &place);
    for (uint32_t c = 0; c < 2; c++)
        draw(self, SHAPE_DRAWS + c, angles.columns[c]);
    for (uint32_t c = 0; c < 3; c++)
        draw(self, SHAPE_DRAWS + 2 + c, depth.columns[c]);
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        // The greatest of three uniform numbers is distributed as the cube root of one.
        float inside = TP_MAX(depth.columns[0][lane], depth.columns[1][lane]);
        inside = TP_MAX(inside, depth.columns[2][lane]);
        float distance = radius.columns[0][lane] * (surface.columns[0][lane] < 0.5F ? inside : 1);
        float height = 2 * angles.columns[0][lane] - 1;
        float ring = distance * sqrtf((1 - height) * (1 + height));
        place.columns[0][lane] += ring * cosine(angles.columns[1][lane]);
        place.columns[1][lane] += distance * height;
        place.columns[2][lane] += ring * sine(angles.columns[1][lane]);
    }
    add_turned(self, &place, self->lanes->position);
}

static void spawn_on_disc(const spawner *self)
{
    scratch radius, place, random;
    sample(self, 0, &radius);
    sample(self, 1, &place);
    for (uint32_t c = 0; c < 2; c++)
        draw(self, SHAPE_DRAWS + c, random.columns[c]);
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        float distance = radius.columns[0][lane] * sqrtf(random.columns[0][lane]);
        place.columns[0][lane] += distance * cosine(random.columns[1][lane]);
        place.columns[2][lane] += distance * sine(random.columns[1][lane]);
    }
    add_turned(self, &place, self->lanes->position);
}

// Adds a vector `along` the module's first setting, a direction, and `across` it at a random
// bearing.
static void add_about_axis(const spawner *self, const float *restrict along,
                           const float *restrict across, float (*sum)[TEPHRA_LANES])
{
    scratch vector, bearing;
    sample(self, 0, &vector);
    draw(self, SHAPE_DRAWS + 1, bearing.columns[0]);
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        float x = vector.columns[0][lane], y = vector.columns[1][lane], z = vector.columns[2][lane];
        y += 1e-18F; // an axis of no length points up
        float shrink = 1 / sqrtf(x * x + y * y + z * z);
        x *= shrink;
        y *= shrink;
        z *= shrink;

        // Reflects (u, v, w), which lies about the pole of z that is farther from the axis, in the
        // plane that swaps the two.
        float sign = z < 0 ? -1.0F : 1.0F, w = -sign * along[lane];
        float u = across[lane] * cosine(bearing.columns[0][lane]);
        float v = across[lane] * sine(bearing.columns[0][lane]);
        float fold = (u * x + v * y + w * (z + sign)) / (1 + fabsf(z));
        vector.columns[0][lane] = u - fold * x;
        vector.columns[1][lane] = v - fold * y;
        vector.columns[2][lane] = w - fold * (z + sign);
    }
    add_turned(self, &vector, sum);
}

// Even over the cap of the sphere that lies within `angle` of the axis.
static void launch_in_cone(const spawner *self)
{
    scratch angle, speed, parts;
    sample(self, 1, &angle);
    sample(self, 2, &speed);
    draw(self, SHAPE_DRAWS, parts.columns[2]);
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        float half = angle.columns[0][lane] * (TURNS_PER_RADIAN / 2);
        half = sine(half < 0.25F ? half : 0.25F);
        float drop = 2 * half * half * parts.columns[2][lane]; // 1 - cos, without cancellation
        parts.columns[0][lane] = speed.columns[0][lane] * (1 - drop);
        parts.columns[1][lane] = speed.columns[0][lane] * sqrtf(fabsf(drop * (2 - drop)));
    }
    add_about_axis(self, parts.columns[0], parts.columns[1], self->lanes->base_velocity);
}

static void launch_in_spray(const spawner *self)
{
    scratch along, across;
    sample(self, 1, &along);
    sample(self, 2, &across);
    add_about_axis(self, along.columns[0], across.columns[0], self->lanes->base_velocity);
}

// The speed is away from the centre.
static void spawn_on_circle(const spawner *self)
{
    scratch radius, centre, speed, none;
    sample(self, 1, &radius);
    sample(self, 2, &centre);
    sample(self, 3, &speed);
    fill(none.columns[0], 0, pad(self->count));
    add_turned(self, &centre, self->lanes->position);
    add_about_axis(self, none.columns[0], radius.columns[0], self->lanes->position);
    add_about_axis(self, none.columns[0], speed.columns[0], self->lanes->base_velocity);
}

static void spawn_on_line(const spawner *self)
{
    scratch place, end, share;
    sample(self, 0, &place);
    sample(self, 1, &end);
    draw(self, SHAPE_DRAWS, share.columns[0]);
    for (size_t c = 0; c < 3; c++)
        for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
            place.columns[c][lane] +=
                (end.columns[c][lane] - place.columns[c][lane]) * share.columns[0][lane];
    add_turned(self, &place, self->lanes->position);
}

// Its tip is at the centre, and the speed is away from there.
static void spawn_in_cone(const spawner *self)
{
    scratch height, radius, surface, tip, speed, random, parts;
    sample(self, 1, &height);
    sample(self, 2, &radius);
    sample(self, 3, &surface);
    sample(self, 4, &tip);
    sample(self, 5, &speed);
    for (uint32_t c = 0; c < 4; c++)
        draw(self, SHAPE_DRAWS + 2 + c, random.columns[c]);
    for (size_t lane = 0, padded = pad(self->count); lane < padded; lane++)
    {
        // The side grows as the distance from the tip, and a section as its square.
        bool solid = surface.columns[0][lane] < 0.5F;
        float depth = TP_MAX(random.columns[0][lane], random.columns[1][lane]);
        float deeper = TP_MAX(depth, random.columns[2][lane]);
        float along = height.columns[0][lane];
        float across = radius.columns[0][lane] * sqrtf(solid ? random.columns[3][lane] : 1);
        float pace = speed.columns[0][lane] / (sqrtf(along * along + across * across) + 1e-18F);
        parts.columns[0][lane] = along * (solid ? deeper : depth);
        parts.columns[1][lane] = across * (solid ? deeper : depth);
        parts.columns[2][lane] = along * pace;
        parts.columns[3][lane] = across * pace;
    }
    add_turned(self, &tip, self->lanes->position);
    add_about_axis(self, parts.columns[0], parts.columns[1], self->lanes->position);
    add_about_axis(self, parts.columns[2], parts.columns[3], self->lanes->base_velocity);
}

static const tp_triangle *triangle_at(const tp_triangles *triangles, double share)
{
    double area = share * triangles->areas[triangles->count - 1];
    uint32_t first = 0;
    for (uint32_t left = triangles->count; left > 1; left -= left / 2)
        first += triangles->areas[first + left / 2 - 1] <= area ? left / 2 : 0;
    return &triangles->items[first];
}

static void spawn_on_mesh(const spawner *self)
{
    const tp_mesh_contents *contents = tp_mesh_contents_of(self->module->mesh);
    if (!contents || contents->triangles.count == 0)
        return;
    scratch scale, place, speed, random, velocity = {0};
    sample(self, 0, &scale);
    sample(self, 1, &place);
    sample(self, 2, &speed);
    for (uint32_t c = 0; c < 4; c++)
        draw(self, SHAPE_DRAWS + c, random.columns[c]);
    for (size_t lane = 0; lane < self->count; lane++)
    {
        // One draw has too few bits to be fair to millions of triangles.
        const tp_triangle *triangle = triangle_at(
            &contents->triangles, random.columns[0][lane] + random.columns[1][lane] * 0x1p-24);
        const tephra_vec3 *corners = triangle->corners;
        float out = sqrtf(random.columns[2][lane]), over = out * random.columns[3][lane];
        tephra_vec3 point = tp_add_scaled(corners[0], tp_sub(corners[1], corners[0]), out);
        point = tp_add_scaled(point, tp_sub(corners[2], corners[1]), over);
        put(&place, lane, tp_add_scaled(get(&place, lane), point, scale.columns[0][lane]));
        put(&velocity, lane, tp_scale(triangle->normal, speed.columns[0][lane]));
    }
    add_turned(self, &place, self->lanes->position);
    add_turned(self, &velocity, self->lanes->base_velocity);
}

static void add_vector(const spawner *self, float (*sum)[TEPHRA_LANES])
{
    scratch vector;
    sample(self, 0, &vector);
    add_turned(self, &vector, sum);
}

static void inherit_velocity(const spawner *self)
{
    scratch share;
    sample(self, 0, &share);
    tephra_vec3 v = self->birth->frame->velocity;
    const float velocity[3] = {v.x, v.y, v.z};
    for (size_t c = 0; c < 3; c++)
        for (size_t lane = 0, count = self->count; lane < count; lane++)
            self->lanes->base_velocity[c][lane] += velocity[c] * share.columns[0][lane];
}

static void run_module(const spawner *self)
{
    tephra_block *lanes = self->lanes;
    switch (self->module->kind)
    {
    case TP_LIFETIME:
        assign(self, 0, lanes->lifetime);
        break;
    case TP_UNTIL_STOPPED:
        fill(lanes->lifetime, 0, self->count);
        break;
    case TP_POSITION:
        add_vector(self, lanes->position);
        break;
    case TP_BOX:
        spawn_in_box(self);
        break;
    case TP_SPHERE:
        spawn_in_sphere(self);
        break;
    case TP_DISC:
        spawn_on_disc(self);
        break;
    case TP_CIRCLE:
        spawn_on_circle(self);
        break;
    case TP_LINE:
        spawn_on_line(self);
        break;
    case TP_CONE_SHAPE:
        spawn_in_cone(self);
        break;
    case TP_MESH_SURFACE:
        spawn_on_mesh(self);
        break;
    case TP_VELOCITY:
        add_vector(self, lanes->base_velocity);
        break;
    case TP_CONE:
        launch_in_cone(self);
        break;
    case TP_SPRAY:
        launch_in_spray(self);
        break;
    case TP_INHERIT_VELOCITY:
        inherit_velocity(self);
        break;
    case TP_SIZE:
        assign(self, 0, (float *)lanes->base_size);
        break;
    case TP_COLOR:
        assign(self, 0, (float *)lanes->base_color);
        break;
    case TP_ROTATION:
        assign(self, 0, lanes->rotation);
        break;
    case TP_SPIN:
        assign(self, 0, lanes->base_rotation_rate);
        break;
    default:
        break;
    }
}

void KERNEL(spawn)(const tp_emitter *emitter, tephra_block *lanes, const tp_birth *birth,
                   uint64_t modules)
{
    spawner self = {emitter, NULL, lanes, birth, birth->count};
    for (; modules; modules &= modules - 1)
    {
        self.module = &emitter->def->modules[tp_lowest_bit(modules)];
        tp_charge_module(emitter->def, tp_lowest_bit(modules));
        run_module(&self);
    }
    tp_charge_rest(emitter->def);
    if (emitter->def->storage == TP_STORE_ALL) // a custom spawn may read it
        for (size_t c = 0; c < 3; c++)
            copy(lanes->old_position[c], lanes->position[c], self.count);
}

static void time_births(const tp_emitter_def *def, const tp_births *births, uint32_t index,
                        tp_birth *restrict birth)
{
    size_t padded = pad(birth->count);
    double first = births->first + index, rate = births->rate, slope = births->slope;
    double delays[TEPHRA_LANES];
    double interval = rate > 0 ? 1 / rate : 0;
    for (size_t lane = 0; lane < padded; lane++)
        delays[lane] = (first + (int)lane) * interval;
    // Solves rate * t + slope * t^2 / 2 = flowed, in the form that has no cancellation.
    for (size_t lane = 0; slope != 0 && lane < padded; lane++)
    {
        double flowed = first + (int)lane;
        double square = rate * rate + 2 * slope * flowed;
        delays[lane] = 2 * flowed / (rate + sqrt(square > 0 ? square : 0));
    }

    double start = births->age, cycle_time = births->cycle_time;
    double per_cycle = def->duration > 0 ? 1 / def->duration : 0;
    for (size_t lane = 0; lane < padded; lane++)
    {
        double age = start - delays[lane];
        birth->ages[lane] = (float)(age > YOUNGEST ? age : YOUNGEST);
        birth->phases[lane] = (float)((cycle_time + delays[lane]) * per_cycle);
    }
}

static void place_births(tp_birth *restrict birth)
{
    const tp_frame frame = *birth->frame;
    size_t padded = pad(birth->count);
    tephra_birth_poses *poses = &birth->poses;
    for (size_t lane = 0; lane < padded; lane++)
    {
        poses->position[0][lane] = frame.position.x - frame.travel.x * birth->ages[lane];
        poses->position[1][lane] = frame.position.y - frame.travel.y * birth->ages[lane];
        poses->position[2][lane] = frame.position.z - frame.travel.z * birth->ages[lane];
        poses->rotation[0][lane] = frame.rotation.x;
        poses->rotation[1][lane] = frame.rotation.y;
        poses->rotation[2][lane] = frame.rotation.z;
        poses->rotation[3][lane] = frame.rotation.w;
    }
    for (size_t lane = 0; frame.turn_rate != 0 && lane < padded; lane++)
    {
        float turns = frame.turn_rate * TURNS_PER_RADIAN * birth->ages[lane];
        float now = cosine(turns), back = sine(turns);
        poses->rotation[0][lane] = frame.rotation.x * now + frame.backwards.x * back;
        poses->rotation[1][lane] = frame.rotation.y * now + frame.backwards.y * back;
        poses->rotation[2][lane] = frame.rotation.z * now + frame.backwards.z * back;
        poses->rotation[3][lane] = frame.rotation.w * now + frame.backwards.w * back;
    }
}

// Writes every column that the emitter stores, so nothing of the slot's last owner is left.
static void clear_lanes(const tp_emitter *emitter, tephra_block *lanes, const tp_birth *birth)
{
    size_t count = birth->count;
    const float push[3] = {birth->frame->push.x, birth->frame->push.y, birth->frame->push.z};
    fill(lanes->life, 0, count);
    fill(lanes->lifetime, 0, count);
    fill(lanes->rotation, 0, count);
    fill(lanes->base_rotation_rate, 0, count);
    memset(lanes->frozen, 0, count * sizeof *lanes->frozen);
    for (size_t c = 0; c < 3; c++)
    {
        copy(lanes->position[c], birth->poses.position[c], count);
        fill(lanes->base_velocity[c], push[c], count);
        fill(lanes->base_size[c], 1, count);
    }
    for (size_t c = 0; c < 4; c++)
        fill(lanes->base_color[c], 1, count);
    const tp_emitter_def *def = emitter->def;
    uint32_t first =
        def->storage == TP_STORE_ALL ? tp_stored_columns(TP_STORE_BASE) : TEPHRA_BASE_COLUMNS;
    for (uint32_t column = first; column < def->info.column_count; column++)
        fill(tp_column(lanes, column), 0, count);
    if (def->storage == TP_STORE_VELOCITY)
        fill(lanes->rotation_rate, 0, count);
}

void KERNEL(redraw)(const tp_emitter *emitter, tephra_block *block, uint32_t count,
                    const tp_module *module, uint32_t input)
{
    tp_birth birth;
    for (size_t lane = 0; lane < TEPHRA_LANES; lane++)
        birth.hashes[lane] = tp_mix32(block->id[lane]);
    spawner self = {emitter, module, block, &birth, count};
    assign(&self, input, tp_column(block, (uint32_t)module->inputs[input].column));
}

void KERNEL(begin_births)(const tp_emitter *emitter, tephra_block *lanes, const tp_births *births,
                          uint32_t index, tp_birth *birth)
{
    uint32_t first_id = emitter->next_id + index;
    for (size_t lane = 0, padded = pad(birth->count); lane < padded; lane++)
        birth->hashes[lane] = tp_mix32(first_id + (uint32_t)lane);
    for (size_t lane = 0, count = birth->count; lane < count; lane++)
        lanes->id[lane] = first_id + (uint32_t)lane;
    time_births(emitter->def, births, index, birth);
    place_births(birth);
    clear_lanes(emitter, lanes, birth);

    // A disabled module draws too, so that it has its values when the level of detail changes.
    spawner self = {emitter, NULL, lanes, birth, birth->count};
    for (uint64_t left = emitter->def->drawing; left; left &= left - 1)
    {
        self.module = &emitter->def->modules[tp_lowest_bit(left)];
        for (uint32_t i = 0; i < self.module->info.param_count; i++)
            if (self.module->inputs[i].column >= 0)
                assign(&self, i, tp_column(lanes, (uint32_t)self.module->inputs[i].column));
    }
}
