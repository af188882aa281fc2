// A module's settings and frame for each particle, and the volumes that kill.
#include "particles/kernels/fields.h"

#include "particles/triggers.h"

const float *KERNEL(field_setting)(const field *self, uint32_t index, scratch *spare)
{
    const tp_input *input = &self->module->inputs[index];
    if (input->column >= 0)
        return tp_column(self->lanes, (uint32_t)input->column);
    if (input->value.kind == TEPHRA_VALUE_CURVE &&
        tp_setting_is_over_life(self->module->kind, index))
        sample_curve(&input->value.curve, self->lanes->life, 1, self->count, spare);
    else
        for (size_t c = 0; c < input->value.components; c++)
            fill(spare->columns[c], shared(self, index)[c], TEPHRA_LANES);
    return (const float *)spare;
}

tp_basis KERNEL(field_offsets)(const field *self, const void *positions, scratch *offsets)
{
    // A point has been worked out for where the effect ends its step.
    double remaining = self->module->inputs->value.a.point ? 0 : self->emitter->remaining;
    tp_frame frame = tp_emitter_frame(self->emitter, remaining, NULL);
    const tp_basis inward = tp_basis_inverse(frame.rotation, frame.scale);
    const tephra_vec3 origin = frame.position;
    scratch spare;
    const float *center = each(self, 0, &spare);
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 place = tp_basis_apply(&inward, tp_sub(get(positions, lane), origin));
        put(offsets, lane, tp_sub(place, get(center, lane)));
    }
    return tp_basis_make(frame.rotation, frame.scale);
}

// Each test gives 1 where the particle dies. A volume is convex, so a way that starts and ends
// inside never left it, but one that starts and ends outside may have passed through.

static void test_plane(const field *self, const scratch *ends, float *restrict dies)
{
    scratch spare;
    const float *normal = each(self, 1, &spare);
    const float side = *shared(self, 2) != 0 ? -1 : 1;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        dies[lane] = side * tp_dot(get(ends, lane), unit_axis(get(normal, lane))) < 0 ? 1 : 0;
    }
}

// NOLINTBEGIN(clang-analyzer-core.*): it forgets that field_offsets() filled as many lanes, and
// takes a null from tp_overshoots() to mean that the block is null.
static void test_sphere(const field *self, const scratch *starts, const scratch *ends,
                        const float *radius, bool outside, float *restrict dies)
{
    const size_t count = self->count;
    const float side = outside ? -1 : 1, sweep = outside ? 0 : 1;
    EACH_LANE(0, count)
    {
        tephra_vec3 end = get(ends, lane), back = tp_sub(get(starts, lane), end);
        float share = clamp(-tp_dot(end, back) / tp_dot(back, back), 0, 1) * sweep;
        tephra_vec3 nearest = tp_add_scaled(end, back, share);
        dies[lane] = side * (tp_length(nearest) - radius[lane]) < 0 ? 1 : 0;
    }
}

static void test_box(const field *self, const scratch *starts, const scratch *ends,
                     float *restrict dies)
{
    scratch spare, span;
    const float *size = each(self, 1, &spare);
    const bool outside = *shared(self, 2) != 0;
    const size_t count = self->count;
    float *enters = span.columns[0], *leaves = span.columns[1];
    fill(enters, 0, TEPHRA_LANES);
    fill(leaves, outside ? 0 : 1, TEPHRA_LANES);
    for (size_t c = 0; c < 3; c++)
        EACH_LANE(0, count)
        {
            float end = ends->columns[c][lane], back = starts->columns[c][lane] - end;
            float half = fabsf(size[c * TEPHRA_LANES + lane]) * 0.5F;
            float rate = 1 / (fabsf(back) > 1e-18F ? back : 1e-18F);
            float a = (-half - end) * rate, b = (half - end) * rate;
            float first = TP_MIN(a, b), last = TP_MAX(a, b);
            enters[lane] = TP_MAX(first, enters[lane]);
            leaves[lane] = TP_MIN(last, leaves[lane]);
        }
    const float met = outside ? 0 : 1;
    EACH_LANE(0, count)
    {
        dies[lane] = enters[lane] <= leaves[lane] ? met : 1 - met;
    }
}

// Each of these gives the share of a deadly way that came before the volume's boundary.

static float share_to_sphere(tephra_vec3 start, tephra_vec3 way, float radius, bool outside)
{
    float a = tp_dot(way, way), b = tp_dot(start, way), c = tp_dot(start, start) - radius * radius;
    float root = sqrtf(fmaxf(b * b - a * c, 0));
    return (c > 0) == outside ? 0 : ((outside ? root : -root) - b) / a;
}

static float share_to_box(tephra_vec3 start, tephra_vec3 way, tephra_vec3 size, bool outside)
{
    const float from[] = {start.x, start.y, start.z}, by[] = {way.x, way.y, way.z};
    const float sides[] = {size.x, size.y, size.z};
    float enters = 0, leaves = 1;
    for (int c = 0; c < 3; c++)
    {
        float half = copysignf(sides[c] * 0.5F, by[c]);
        if (outside && fabsf(from[c]) > fabsf(half))
            return 0;
        if (by[c] == 0)
            continue;
        enters = fmaxf(enters, (-half - from[c]) / by[c]);
        leaves = fminf(leaves, (half - from[c]) / by[c]);
    }
    return outside ? leaves : enters;
}

static float share_to_plane(tephra_vec3 start, tephra_vec3 way, tephra_vec3 normal, bool outside)
{
    float height = tp_dot(start, normal);
    return (outside ? -height : height) > 0 ? -height / tp_dot(way, normal) : 0;
}

// So that a death trigger fires on the boundary. A way that a collision bent is not followed.
static void time_deaths(const field *self, const scratch *starts, const scratch *ends,
                        const float *dies, float *overshoots)
{
    const tp_emitter *emitter = self->emitter;
    tp_module_kind kind = self->module->kind;
    bool swallows = kind != TP_KILL_PLANE && kind != TP_KILL_BOX && kind != TP_KILL_SPHERE;
    bool outside = !swallows && *shared(self, 2) != 0;
    scratch spare;
    const float *shape = each(self, swallows ? TP_ATTRACTOR_KILL_RADIUS : 1, &spare);
    for (size_t lane = 0; lane < self->count; lane++)
    {
        if (dies[lane] == 0 ||
            (emitter->def->collision >= 0 && tp_collision_of(emitter, self->lanes)->impacts[lane]))
            continue;
        tephra_vec3 start = get(starts, lane), way = tp_sub(get(ends, lane), start);
        float share = kind == TP_KILL_PLANE
                          ? share_to_plane(start, way, unit_axis(get(shape, lane)), outside)
                      : kind == TP_KILL_BOX ? share_to_box(start, way, get(shape, lane), outside)
                                            : share_to_sphere(start, way, shape[lane], outside);
        overshoots[lane] = fmaxf(overshoots[lane], self->dt[lane] * (1 - clamp(share, 0, 1)));
    }
}

void KERNEL(kill_in_volume)(const field *self)
{
    tp_module_kind kind = self->module->kind;
    scratch starts, ends, spare;
    alignas(TP_CACHE_LINE) float dies[TEPHRA_LANES];
    KERNEL(field_offsets)(self, self->lanes->position, &ends);
    float *overshoots = tp_overshoots(self->emitter, self->lanes);
    if (kind != TP_KILL_PLANE || overshoots)
        KERNEL(field_offsets)(self, self->lanes->old_position, &starts);
    if (kind == TP_KILL_PLANE)
        test_plane(self, &ends, dies);
    else if (kind == TP_KILL_BOX)
        test_box(self, &starts, &ends, dies);
    else if (kind == TP_KILL_SPHERE)
        test_sphere(self, &starts, &ends, each(self, 1, &spare), *shared(self, 2) != 0, dies);
    else
        test_sphere(self, &starts, &ends, each(self, TP_ATTRACTOR_KILL_RADIUS, &spare), false,
                    dies);
    if (overshoots)
        time_deaths(self, &starts, &ends, dies, overshoots);

    float *life = self->lanes->life;
    const float *dt = self->dt;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        float before = life[lane];
        life[lane] = dies[lane] * dt[lane] > 0 ? 1 : before;
    }
}
// NOLINTEND(clang-analyzer-core.*)
