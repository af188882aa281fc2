// Tephra's side of the crates, and the pieces that every engine is given.
#include "crates_trial.h"

#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

const char *const crate_packs[3] = {"tests/bench/policy/crates.lua", "tests/bench/policy/rules.lua",
                                    "tests/bench/policy/hooks.lua"};

tephra_destructible_desc crate_kind(tephra_world *world, uint32_t pieces)
{
    tephra_fracture_desc cut = tephra_fracture_desc_default();
    cut.pieces = pieces;
    cut.seed = 1;
    tephra_destructible_desc kind = tephra_destructible_desc_default();
    kind.name = "crate";
    kind.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
    kind.fragments = tephra_mesh_fracture(world, kind.mesh, &cut);
    return kind;
}

void crate_define(tephra_world *world, const tephra_destructible_desc *kind)
{
    bench_require(tephra_world_define_destructible(world, kind) == TEPHRA_OK, world,
                  "defining a crate");
}

static uint8_t corner_at(crate_piece *piece, const float *position)
{
    for (uint32_t i = 0; i < piece->corner_count; i++)
        if (tp_length(tp_sub(tp_vec3_of(piece->corners[i]), tp_vec3_of(position))) < 1e-6F)
            return (uint8_t)i;
    bench_require(piece->corner_count < CRATE_MOST_CORNERS, NULL, "holding a piece's corners");
    memcpy(piece->corners[piece->corner_count], position, sizeof piece->corners[0]);
    return (uint8_t)piece->corner_count++;
}

static void read_piece(const tephra_mesh_data *mesh, const tephra_mesh_part *part,
                       crate_piece *piece)
{
    float volume = 0;
    tephra_vec3 moment = {0};
    for (uint32_t s = 0; s < part->surface_count; s++)
    {
        const tephra_mesh_surface *surface = &mesh->surfaces[part->first_surface + s];
        for (uint32_t i = 0; i < surface->index_count; i += 3)
        {
            bench_require(piece->triangle_count < CRATE_MOST_TRIANGLES, NULL, "holding a piece");
            tephra_vec3 p[3];
            for (uint32_t k = 0; k < 3; k++)
            {
                const float *at =
                    mesh->vertices[mesh->indices[surface->first_index + i + k]].position;
                piece->triangles[piece->triangle_count][k] = corner_at(piece, at);
                p[k] = tp_vec3_of(at);
            }
            piece->triangle_count++;
            float cone = tp_dot(p[0], tp_cross(p[1], p[2])) / 6;
            volume += cone;
            moment = tp_add_scaled(moment, tp_add(p[0], tp_add(p[1], p[2])), cone / 4);
        }
    }
    tephra_vec3 centre = tp_scale(moment, 1 / volume);
    tephra_vec3 velocity =
        tp_scale(tp_direction(centre, TP_UP), 5 * (1 - tp_length(centre) / 1.5F));
    memcpy(piece->centre, &centre, sizeof centre);
    memcpy(piece->velocity, &velocity, sizeof velocity);
    piece->mass = volume * CRATE_DENSITY;
    for (uint32_t i = 0; i < piece->corner_count * 3; i++)
        piece->corners[i / 3][i % 3] -= piece->centre[i % 3];
}

const crate_piece *crate_pieces(void)
{
    static crate_piece pieces[CRATE_PIECES];
    if (pieces[0].corner_count > 0)
        return pieces;
    tephra_world *world = scene_world(NULL);
    const tephra_mesh_data *mesh =
        tephra_mesh_read(world, crate_kind(world, CRATE_PIECES).fragments);
    bench_require(mesh && mesh->part_count == CRATE_PIECES, world, "cutting a crate");
    for (uint32_t i = 0; i < CRATE_PIECES; i++)
        read_piece(mesh, &mesh->parts[i], &pieces[i]);
    tephra_world_destroy(world);
    return pieces;
}

static void step(void *state)
{
    tephra_world *world = ((crate_world *)state)->world;
    scene_step(world, CRATE_STEP);
    while (tephra_world_poll_event(world))
        continue;
}

crate_world *crate_place(tephra_world *world, const crate_scene *scene)
{
    crate_world *self = bench_allocate(1, sizeof *self);
    tephra_destructible *objects = bench_allocate(scene->crates, sizeof *objects);
    *self = (crate_world){world, objects, scene->crates};
    tephra_collider_desc ground = tephra_collider_desc_default();
    ground.shape = TEPHRA_SHAPE_PLANE;
    bench_require(tephra_world_add_collider(world, &ground).generation, world, "adding the ground");
    const float middle[3] = {0};
    for (uint32_t i = 0; i < scene->crates; i++)
    {
        tephra_place_desc place = tephra_place_desc_default();
        place.position = (tephra_position){crate_start(scene, i, middle, 0), 0.5,
                                           crate_start(scene, i, middle, 2)};
        objects[i] = tephra_world_place(world, "crate", &place);
    }
    bench_require(tephra_world_wait_for_assets(world) == TEPHRA_OK, world, "loading a crate");
    step(self);
    return self;
}

static void *create(const crate_scene *scene)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = scene->threads;
    desc.fragment_budget = HUGE_VAL;
    desc.deterministic = true;
    tephra_world *world = scene_world(&desc);
    tephra_destructible_desc kind = crate_kind(world, CRATE_PIECES);
    kind.density = CRATE_DENSITY;
    kind.friction = CRATE_FRICTION;
    kind.restitution = CRATE_RESTITUTION;
    kind.collide_fragments = scene->collide;
    kind.lifespan = HUGE_VAL;
    crate_define(world, &kind);
    return crate_place(world, scene);
}

static void shatter(void *state)
{
    const crate_world *self = state;
    for (uint32_t i = 0; i < self->count; i++)
        tephra_destructible_damage(self->world, self->objects[i], 100, NULL, NULL);
    const tephra_stats *stats = tephra_world_stats(self->world);
    bench_require(stats->fragments + stats->queued_breaks * CRATE_PIECES ==
                      (uint64_t)self->count * CRATE_PIECES,
                  self->world, "breaking every crate");
}

static uint32_t awake(void *state)
{
    const tephra_stats *stats = tephra_world_stats(((crate_world *)state)->world);
    return (uint32_t)(stats->fragments - stats->fragments_asleep);
}

static crate_pose pose(void *state, uint32_t crate, uint32_t piece)
{
    const crate_world *self = state;
    const tephra_fragment *f =
        tephra_destructible_fragment(self->world, self->objects[crate], piece);
    bench_require(f && f->exists, self->world, "reading a fragment");
    return (crate_pose){{f->position.x, f->position.y, f->position.z},
                        {f->rotation.x, f->rotation.y, f->rotation.z, f->rotation.w}};
}

static void destroy(void *state)
{
    crate_world *self = state;
    tephra_world_destroy(self->world);
    free(self->objects);
    free(self);
}

const crate_engine crate_tephra = {"Tephra", create, shatter, step, awake, pose, destroy};
