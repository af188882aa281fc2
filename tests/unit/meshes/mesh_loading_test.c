#include "shelf.h"
#include "unit/rationed.h"

#include "assets/mesh_state.h"
#include "base/platform.h"
#include "world/meshes.h"
#include "world/world.h"

#include <stdio.h>

// Only the test's own thread sets it.
static _Thread_local bool is_world_thread; // NOLINT(*-avoid-non-const-global-variables)

typedef struct witness
{
    char seen[512];
    int releases;
    bool strayed; // called on another thread
} witness;

static void note(witness *self, const char *text)
{
    self->strayed |= !is_world_thread;
    size_t length = strlen(self->seen);
    snprintf(self->seen + length, sizeof self->seen - length, "%s ", text);
}

static void locate(void *user, const char *path, tephra_mesh_file *file)
{
    static const char obj[] = "mtllib a.mtl\nusemtl a\n" CUBE, mtl[] = "newmtl a\nmap_Kd a.tga\n";
    note(user, path);
    if (strstr(path, ".obj"))
        *file = (tephra_mesh_file){.bytes = obj, .size = sizeof obj - 1};
    else if (strstr(path, ".mtl"))
        *file = (tephra_mesh_file){.bytes = mtl, .size = sizeof mtl - 1};
    else
        file->fault = "is outside the pack";
}

static void count_release(void *user)
{
    ((witness *)user)->releases++;
}

static tephra_mesh open_located(tephra_world *world, const char *path, witness *user)
{
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = path;
    desc.source = "init.lua:3";
    desc.locate = locate;
    desc.on_release = count_release;
    desc.user = user;
    return tephra_mesh_open(world, &desc);
}

// The want is all that holds it afterwards.
static tp_mesh *want(tephra_world *world, tephra_mesh handle, tp_priority priority)
{
    tp_mesh *mesh = tp_meshes_acquire(world->meshes, handle);
    tp_mesh_want(mesh, priority);
    tp_mesh_release(mesh);
    tephra_mesh_release(world, handle);
    return mesh;
}

static void step_until_idle(tephra_world *world)
{
    double start = tp_platform_seconds();
    while (tephra_world_stats(world)->meshes_loading > 0)
    {
        assert_true(tp_platform_seconds() - start < 60);
        assert_ok(tephra_world_step(world, FRAME));
        tp_thread_yield();
    }
}

static tephra_mesh cut(tephra_world *world, tephra_mesh whole, uint32_t pieces)
{
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    desc.pieces = pieces;
    tephra_mesh mesh = tephra_mesh_fracture(world, whole, &desc);
    tephra_mesh_release(world, whole);
    return mesh;
}

static tephra_mesh box(tephra_world *world)
{
    return tephra_mesh_box(world, (tephra_vec3){1, 2, 3}, NULL);
}

static void steps_alone_bring_a_fracture_of_a_file_that_is_still_loading(void **state)
{
    tephra_world *world = *state;
    witness host = {0};
    tp_mesh *mesh =
        want(world, cut(world, open_located(world, "p/a.obj", &host), 6), TP_PRIORITY_HIGH);
    assert_null(tp_mesh_contents_of(mesh));
    assert_int_equal(tephra_world_stats(world)->meshes_loading, 2);
    step_until_idle(world);

    const tp_mesh_contents *contents = tp_mesh_contents_of(mesh);
    assert_int_equal(contents->solids.count, 6);
    assert_near(measure(&contents->pieces->data).volume, 1, 1e-5);
    assert_int_equal(tephra_world_stats(world)->meshes_loaded, 1);
    assert_string_equal(host.seen, "p/a.obj p/a.mtl p/a.tga ");
    assert_false(host.strayed);
    assert_string_equal(tephra_world_poll_log(world, TEPHRA_LOG_WARNING),
                        "init.lua:3: p/a.obj: a texture is left out: p/a.tga: is outside the pack");
    assert_int_equal(host.releases, 0);
    tp_mesh_unwant(mesh);
    assert_int_equal(host.releases, 1);
}

static void contents_go_with_their_last_user_and_load_again(void **state)
{
    shelf *self = *state;
    tephra_world *world = self->world;
    shelf_put_text(self, "a.obj", "mtllib a.mtl\nusemtl a\n" CUBE);
    shelf_put_text(self, "a.mtl", "newmtl a\nmap_Kd a.tga\n");
    shelf_put(self, "a.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    tp_mesh *mesh = tp_meshes_acquire(world->meshes, cut(world, shelf_open(self, "a.obj"), 3));
    uint64_t idle_bytes = 0, serial = 0;
    for (int lap = 0; lap < 3; lap++)
    {
        tp_mesh_want(mesh, TP_PRIORITY_LOW);
        tp_mesh_want(mesh, TP_PRIORITY_HIGH);
        assert_ok(tephra_world_wait_for_assets(world));
        tp_mesh_unwant(mesh);
        const tp_mesh_view *view = tp_mesh_contents_of(mesh)->pieces;
        assert_int_equal(view->images[0]->pixels[0], 255); // which outlives the whole mesh
        assert_int_not_equal(view->serial, serial);
        serial = view->serial;
        assert_true(tp_meshes_have_view(world->meshes, serial));
        uint64_t loaded_bytes = tephra_world_stats(world)->bytes;

        tp_mesh_unwant(mesh);
        assert_false(tp_meshes_have_view(world->meshes, serial));
        idle_bytes = lap == 0 ? tephra_world_stats(world)->bytes : idle_bytes;
        assert_int_equal(tephra_world_stats(world)->bytes, idle_bytes);
        assert_true(loaded_bytes > idle_bytes);
    }
    tp_mesh_release(mesh);
}

static void a_deterministic_step_loads_all_that_is_wanted_most_urgent_first(void **state)
{
    shelf *self = *state;
    tephra_world_desc desc = tephra_world_desc_default();
    desc.deterministic = true;
    shelf_make_world(self, desc);
    tephra_world *world = self->world;
    witness host = {0};
    tp_mesh *low = want(world, open_located(world, "low.glb", &host), TP_PRIORITY_LOW);
    tp_mesh *high = want(world, open_located(world, "high.glb", &host), TP_PRIORITY_HIGH);
    tp_mesh *raised =
        want(world, cut(world, open_located(world, "raised.glb", &host), 2), TP_PRIORITY_LOW);
    tp_mesh_want(raised, TP_PRIORITY_HIGH);
    assert_string_equal(host.seen, "");
    assert_ok(tephra_world_step(world, FRAME));
    assert_string_equal(host.seen, "high.glb raised.glb low.glb ");
    assert_int_equal(tephra_world_stats(world)->meshes_loading, 0);
    tp_mesh *all[] = {low, high, raised, raised};
    for (uint32_t i = 0; i < LENGTH(all); i++)
        tp_mesh_unwant(all[i]);
}

static void a_failure_is_reported_once_and_fails_the_next_wait(void **state)
{
    tephra_world *world = *state;
    const char *fault = "init.lua:3: a.glb: is outside the pack";
    witness host = {0};
    tephra_mesh handle = cut(world, open_located(world, "a.glb", &host), 4);
    tp_mesh *mesh = tp_meshes_acquire(world->meshes, handle);
    for (int lap = 0; lap < 2; lap++)
    {
        tp_mesh_want(mesh, TP_PRIORITY_HIGH);
        assert_int_equal(tephra_world_wait_for_assets(world),
                         lap ? TEPHRA_OK : TEPHRA_ERROR_NOT_FOUND);
        assert_string_equal(tephra_world_last_error(world), fault);
        assert_string_equal(tp_mesh_fault(mesh), fault);
        tp_mesh_unwant(mesh);
    }
    assert_string_equal(tephra_world_poll_log(world, TEPHRA_LOG_ERROR), fault);
    assert_null(tephra_world_poll_log(world, TEPHRA_LOG_ERROR));
    tp_mesh_release(mesh);
    tephra_mesh_release(world, handle);
}

static void a_trial_returns_its_fault_unreported_or_keeps_the_mesh_for_a_step(void **state)
{
    shelf *self = *state;
    tephra_world *world = self->world;
    assert_int_equal(tp_world_try_mesh(world, cut(world, shelf_open(self, "a.obj"), 2)),
                     TEPHRA_ERROR_NOT_FOUND);
    assert_null(tephra_world_poll_log(world, TEPHRA_LOG_ERROR));
    assert_ok(tp_world_try_mesh(world, box(world)));
    assert_ok(tephra_world_wait_for_assets(world));
    assert_int_equal(tephra_world_stats(world)->meshes_loaded, 1);
    assert_ok(tephra_world_step(world, FRAME));
    assert_int_equal(tephra_world_stats(world)->meshes_loaded, 0);
}

static void loads_may_be_abandoned_at_any_point(void **state)
{
    (void)state;
    for (int round = 0; round < 40; round++)
    {
        rationed memory = {0};
        tephra_world_desc desc = tephra_world_desc_default();
        desc.allocator = rationed_allocator(&memory);
        tephra_world *world = tephra_world_create(&desc);
        witness host = {0};
        tp_mesh *meshes[] = {
            want(world, cut(world, open_located(world, "a.obj", &host), 4), TP_PRIORITY_HIGH),
            want(world, box(world), TP_PRIORITY_HIGH),
            want(world, cut(world, box(world), TEPHRA_MAX_MESH_PARTS), TP_PRIORITY_LOW),
        };
        for (int step = 0; step < round % 10; step++)
        {
            assert_ok(tephra_world_step(world, FRAME));
            tp_thread_yield();
        }
        if (round % 4 == 0)
            tp_mesh_finish(meshes[0]);
        for (int i = 0; i < 3; i++)
            tp_mesh_unwant(meshes[(round + i) % 3]);
        assert_int_equal(tephra_world_stats(world)->meshes_loading, 0);
        if (round % 3 == 0)
            assert_ok(tephra_world_wait_for_assets(world));
        assert_null(tephra_world_poll_log(world, TEPHRA_LOG_ERROR));
        tephra_world_destroy(world);
        assert_int_equal(host.releases, 1);
        assert_int_equal(memory.bytes, 0);
    }
}

static void observe_stat(void *state, const char *path, const tephra_file_info *info)
{
    note(state, path);
    note(state, info ? "is" : "is not");
}

static void observe_read(void *state, const char *path, const tephra_file_info *info,
                         const void *data)
{
    (void)path;
    note(state, info->size > 6 && memcmp(data, "mtllib", 6) == 0 ? "read" : "misread");
}

static void the_observer_hears_of_the_files_that_the_loader_read(void **state)
{
    tephra_world *world = *state;
    FILE *file = fopen("observed.obj", "wb");
    assert_true(file && fputs("mtllib observed.mtl\n" CUBE, file) >= 0 && fclose(file) == 0);
    witness host = {0};
    world->context.file_observer = (tp_file_observer){&host, observe_stat, observe_read};
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = "observed.obj";
    tp_mesh *mesh = want(world, tephra_mesh_open(world, &desc), TP_PRIORITY_HIGH);
    step_until_idle(world);
    assert_int_equal(remove("observed.obj"), 0);
    assert_string_equal(host.seen, "observed.obj is read observed.mtl is not ");
    assert_false(host.strayed);
    tp_mesh_unwant(mesh);
}

static void cells_beside_their_intact_object_are_moved_onto_it(void **state)
{
    shelf *self = *state;
    char text[2048], *end = text;
    static const int spans[3][2] = {{10, 11}, {0, 2}, {11, 12}};
    for (int i = 0; i < 3; i++)
    {
        end += sprintf(end, "o %s\n", i == 1 ? "Beam" : "Beam_cell");
        for (int v = 0; v < 8; v++)
            end += sprintf(end, "v %d %d %d\n", spans[i][(v + 1) / 2 % 2], v / 2 % 2, v / 4);
        end += sprintf(end, CUBE_FACES);
    }
    shelf_put_text(self, "a.obj", text);
    tp_mesh *mesh = want(self->world, shelf_open(self, "a.obj"), TP_PRIORITY_HIGH);
    tp_mesh_finish(mesh);
    const tp_mesh_contents *contents = tp_mesh_contents_of(mesh);
    assert_string_equal(contents->intact->data.parts[0].name, "Beam");
    assert_int_equal(contents->triangles.count, 12);
    assert_near(contents->hull->box.max[0], 2, 1e-5);
    assert_int_equal(contents->solids.count, 2);
    assert_near(contents->solids.items[1].centre.x, 1.5, 1e-5);
    tp_mesh_unwant(mesh);
}

static void arrays_are_checked_and_need_only_vertices_and_indices(void **state)
{
    tephra_mesh_vertex vertices[3] = {
        {.position = {1}}, {.position = {0, 1}}, {.normal = {0, 0, 5}}};
    uint32_t indices[] = {0, 1, 2};
    tephra_mesh_data data = {vertices, indices, .vertex_count = 3, .index_count = 3};
    tephra_mesh mesh = tephra_mesh_create(*state, "sail", &data);
    indices[2] = 3;
    assert_int_equal(tephra_mesh_create(*state, "sail", &data).generation, 0);
    assert_contains(tephra_world_last_error(*state), "sail: an index is not");
    assert_near(corner_at(tephra_mesh_read(*state, mesh), 2)->normal[2], 1, 0);
    tephra_mesh_release(*state, mesh);
    assert_null(tephra_mesh_read(*state, mesh));
    assert_int_equal(tephra_mesh_box(*state, (tephra_vec3){1, 0, 1}, NULL).generation, 0);
}

static void a_confined_mesh_cannot_pass_the_quota(void **state)
{
    tephra_world *world = *state;
    tephra_mesh whole = box(world);
    tp_world_confine_mesh(world, whole);
    tephra_mesh pieces = cut(world, whole, 24);
    world->meshes->confined_bytes = TP_MESH_QUOTA - 32768; // as if others held the rest
    assert_null(tephra_mesh_read(world, pieces));
    assert_contains(tephra_world_last_error(world), "at most 1 GiB");
    assert_non_null(tephra_mesh_read(world, cut(world, box(world), 24)));
    world->meshes->confined_bytes = 0;
    assert_non_null(tephra_mesh_read(world, pieces));
    assert_true(world->meshes->confined_bytes > 32768);
    tephra_mesh_release(world, pieces);
    assert_int_equal(world->meshes->confined_bytes, 0);
}

int main(void)
{
    is_world_thread = true;
    const struct CMUnitTest tests[] = {
        WORLD_TEST(steps_alone_bring_a_fracture_of_a_file_that_is_still_loading),
        SHELF_TEST(contents_go_with_their_last_user_and_load_again),
        SHELF_TEST(a_deterministic_step_loads_all_that_is_wanted_most_urgent_first),
        WORLD_TEST(a_failure_is_reported_once_and_fails_the_next_wait),
        SHELF_TEST(a_trial_returns_its_fault_unreported_or_keeps_the_mesh_for_a_step),
        cmocka_unit_test(loads_may_be_abandoned_at_any_point),
        WORLD_TEST(the_observer_hears_of_the_files_that_the_loader_read),
        SHELF_TEST(cells_beside_their_intact_object_are_moved_onto_it),
        WORLD_TEST(arrays_are_checked_and_need_only_vertices_and_indices),
        WORLD_TEST(a_confined_mesh_cannot_pass_the_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
