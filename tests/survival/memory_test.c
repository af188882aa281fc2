// Each allocation of a story that goes through every system fails in turn. The process forks there,
// so that the story need not be told again up to that point. A chapter's allocations with the same
// call stack count as one, unless the program is given `--all`.
#define _POSIX_C_SOURCE 200809L

#include "fair.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum
{
    FRAMES = 7, // of the call stack, which is enough to see past the arrays and arenas
};

static struct
{
    shelf shelf;
    rationed memory;
    bool takes_all, is_forking, is_child, was_told;
    uint64_t stacks[4096];
    uint32_t chapter, stack_count, forks;
    tephra_effect effects[5];
    tephra_destructible crate, wall;
    tephra_source source;
    tephra_collider ledge;
} story;

typedef struct walk
{
    uint64_t digest;
    int frames;
} walk;

// It stops where it leaves this program, as the unwinder aborts in code that LuaJIT has compiled.
static _Unwind_Reason_Code take_frame(struct _Unwind_Context *frame, void *user)
{
    extern const char __executable_start[], etext[];
    walk *self = user;
    uintptr_t at = _Unwind_GetIP(frame);
    if (at < (uintptr_t)__executable_start || at >= (uintptr_t)etext || self->frames++ == FRAMES)
        return _URC_END_OF_STACK;
    self->digest = self->digest * 0x100000001B3U + at;
    return _URC_NO_REASON;
}

static bool is_a_new_stack(void)
{
    walk stack = {story.chapter, 0};
    _Unwind_Backtrace(take_frame, &stack);
    for (uint32_t i = 0; i < story.stack_count; i++)
        if (story.stacks[i] == stack.digest)
            return false;
    assert_true(story.stack_count < LENGTH(story.stacks));
    story.stacks[story.stack_count++] = stack.digest;
    return true;
}

static void *allocate(void *user, size_t size, size_t alignment)
{
    bool forks = story.is_forking && !story.is_child && (story.takes_all || is_a_new_stack());
    pid_t child = forks ? fork() : -1;
    if (child == 0)
    {
        story.is_child = true;
        story.memory.fail_at = story.memory.calls + 1;
    }
    else if (child > 0)
    {
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (status != 0)
            fail_msg("allocation %llu was not survived",
                     (unsigned long long)story.memory.calls + 1);
        story.forks++;
    }
    return rationed_allocator(user).allocate(user, size, alignment);
}

// A call may fail for want of memory, and after that for want of what it would have made.
static bool went(bool ok)
{
    const char *error = ok ? NULL : tephra_world_last_error(story.shelf.world);
    if (error && !story.was_told && !(story.is_child && strstr(error, "memory")))
    {
        const char *report = tephra_world_poll_log(story.shelf.world, TEPHRA_LOG_ERROR);
        if (!story.is_child || !report || !strstr(report, "memory"))
            fail_msg("%s", error);
    }
    story.was_told |= !ok;
    return ok;
}

#define DO(call) went((call) == TEPHRA_OK)
#define MAKE(handle) went((handle).generation != 0)

static void frames(tephra_world *world, int count)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, (tephra_position){0, 2, 30}, (tephra_position){0}, 1, 1, 0.1F, 100);
    for (int i = 0; i < count; i++)
    {
        DO(tephra_world_step(world, 0.05));
        const tephra_draw_list *list = tephra_world_draw_list(world, &view);
        if (went(list))
            check_draw_list(list);
    }
}

static void mount(tephra_world *world)
{
    DO(fair_mount(world, "fair.lua", false));
}

static void add_scenery(tephra_world *world)
{
    tephra_collider_desc desc = tephra_collider_desc_default();
    desc.offset = -0.5;
    MAKE(tephra_world_add_collider(world, &desc));
    desc.shape = TEPHRA_SHAPE_MESH;
    if (MAKE(desc.mesh = shelf_open(&story.shelf, "row.obj")))
        MAKE(story.ledge = tephra_world_add_collider(world, &desc));
    tephra_mesh_release(world, desc.mesh);
}

static void play_effects(tephra_world *world)
{
    static const char *const NAMES[] = {"snow", "rain", "rocket", "figures", "puff"};
    for (uint32_t i = 0; i < LENGTH(NAMES); i++)
        MAKE(story.effects[i] = tephra_world_play(world, NAMES[i], NULL));
    DO(tephra_effect_emit(world, story.effects[1], NULL, NULL));
    DO(tephra_effect_recolor(world, story.effects[3], (tephra_color){1, 0, 0, 1}, 1));
    DO(tephra_world_set_particle_budget(world, 40));
    frames(world, 4);
    DO(tephra_world_set_particle_budget(world, INFINITY));
}

static void place_objects(tephra_world *world)
{
    tephra_place_desc desc = tephra_place_desc_default();
    desc.id_text = "crate";
    desc.position.x = -2;
    MAKE(story.crate = tephra_world_place(world, "crate", &desc));
    desc.id_text = "wall";
    desc.position.x = 2;
    MAKE(story.wall = tephra_world_place(world, "wall", &desc));
    DO(tephra_world_preload(world, "shard", NULL, NULL));
    DO(tephra_world_wait_for_assets(world));
    uint32_t count;
    went(tephra_world_overlap(world, desc.position, 9, &count));
    frames(world, 1);
}

static void break_objects(tephra_world *world)
{
    DO(tephra_destructible_damage(world, story.wall, 30, &(tephra_position){2.5, 1.5, 1}, NULL));
    DO(tephra_destructible_damage(world, story.crate, 99, NULL, NULL));
    frames(world, 1);
    DO(tephra_effect_attach(world, story.effects[3], story.crate, 0, NULL));
    DO(tephra_collider_move(world, story.ledge, &(tephra_position){-1, 0, 0}, NULL));
    frames(world, 2);
    assert_true(story.is_child || tephra_world_stats(world)->fragments == 3 + 2 + 2);
}

static void stream(tephra_world *world)
{
    DO(tephra_world_load_scene(world, "town"));
    MAKE(story.source = tephra_world_add_source(world, NULL));
    DO(tephra_world_set_layer(world, "night", TEPHRA_CELL_ACTIVATED));
    DO(tephra_world_wait_for_assets(world));
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.radius = 9;
    blast.strength = 5;
    DO(tephra_world_radial_damage(world, &blast));
    DO(tephra_source_move(world, story.source, (tephra_position){12, 0, 0}));
    frames(world, 2);
    assert_true(story.is_child || tephra_world_find_actor(world, "far/box"));
}

static void patch(tephra_world *world)
{
    DO(fair_mount(world, "mod.lua", false));
    frames(world, 1);
}

static void reload(tephra_world *world)
{
    fair_edit(&story.shelf, 3);
    DO(tephra_world_reload(world));
    frames(world, 1);
}

static void save_and_restore(tephra_world *world)
{
    span saved;
    saved.data = tephra_world_snapshot(world, &saved.size);
    if (!went(saved.data))
        return;
    char *copy = span_copy(saved);
    DO(tephra_destructible_unload(world, story.wall));
    DO(tephra_world_restore(world, copy, saved.size));
    free(copy);
    frames(world, 1);
}

static void unmount(tephra_world *world)
{
    DO(tephra_world_unmount(world, "mod"));
    DO(tephra_world_unmount(world, "fair"));
    frames(world, 1);
}

static void (*const CHAPTERS[])(tephra_world *world) = {
    mount,  add_scenery, play_effects, place_objects,    break_objects,
    stream, patch,       reload,       save_and_restore, unmount};

static uint64_t census(tephra_world *world)
{
    const tephra_stats *stats = tephra_world_stats(world);
    return stats->effects << 48 | stats->objects << 32 | stats->fragments << 16 | stats->reloads;
}

// The host has been told, or else nothing has been lost. Either way the world goes on, and leaks
// nothing.
static void end_child(tephra_world *world, uint64_t expected)
{
    for (const char *error; (error = tephra_world_poll_log(world, TEPHRA_LOG_ERROR));)
    {
        check_message(error, "");
        story.was_told |= strstr(error, "memory") != NULL;
    }
    assert_true(story.was_told || census(world) == expected);
    assert_ok(tephra_world_step(world, FRAME));
    check_books(world, &story.memory);
    shelf_clear(&story.shelf);
    assert_int_equal(story.memory.bytes, 0);
    _exit(0);
}

static void tell(uint64_t *censuses, bool is_forking)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&story.memory);
    desc.allocator.allocate = allocate;
    desc.deterministic = true;
    desc.role = TEPHRA_ROLE_SERVER;
    story.memory = (rationed){0};
    fair_stock(&story.shelf);
    shelf_make_world(&story.shelf, desc);
    tephra_world *world = story.shelf.world;
    story.is_forking = is_forking;
    for (uint32_t i = 0; i < LENGTH(CHAPTERS); i++)
    {
        story.chapter = i;
        CHAPTERS[i](world);
        if (story.is_child)
            end_child(world, censuses[i]);
        assert_int_equal(check_reports(world, ""), 0);
        censuses[i] = census(world);
    }
    shelf_clear(&story.shelf);
}

static void every_allocation_of_every_system_may_fail(void **state)
{
    (void)state;
    uint64_t censuses[LENGTH(CHAPTERS)] = {0};
    tell(censuses, false);
    tell(censuses, true);
    print_message("%u allocations failed\n", story.forks);
    assert_true(story.forks > 300);
}

int main(int count, char **arguments)
{
    story.takes_all = count > 1 && strcmp(arguments[1], "--all") == 0;
    setenv("CMOCKA_TEST_ABORT", "1", 1); // or a child that fails would go on to report as well
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_of_every_system_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
