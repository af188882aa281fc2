// A dedicated server, which links no graphics. It decides what breaks, and its clients follow.
// They are in this process, where a game would carry the bytes over a reliable, ordered channel.
//
//   example_server STARTER_PACK
#include <tephra/tephra.h>

#include <stdio.h>
#include <stdlib.h>

enum
{
    CRATES = 4,
};

typedef struct machine
{
    tephra_world *world;
    tephra_destructible crates[CRATES];
} machine;

static void require(const tephra_world *world, bool done)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", world ? tephra_world_last_error(world) : "cannot create a world");
    exit(1);
}

// Every machine loads the same level, and gives its objects the same ids.
static machine start(tephra_role role, const char *pack)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.role = role;
    desc.deterministic = true;
    machine self = {.world = tephra_world_create(&desc)};
    require(self.world, self.world && tephra_world_mount(self.world, &pack, 1, NULL) == TEPHRA_OK);

    tephra_collider_desc ground = tephra_collider_desc_default();
    ground.shape = TEPHRA_SHAPE_PLANE;
    tephra_world_add_collider(self.world, &ground);
    for (uint32_t i = 0; i < CRATES; i++)
    {
        tephra_place_desc place = tephra_place_desc_default();
        place.position = (tephra_position){3.0 * i, 0.5, 0};
        place.identified = true;
        place.id = i;
        self.crates[i] = tephra_world_place(self.world, "crate", &place);
        require(self.world, self.crates[i].generation != 0);
    }
    return self;
}

// A player's shot, which only the server judges.
static void shoot(tephra_world *world, double x)
{
    const tephra_ray_hit *found = tephra_world_raycast(
        world, (tephra_position){x, 0.5, 10}, (tephra_position){x, 0.5, -10}, TEPHRA_RAY_OBJECTS);
    if (!found)
        return;
    tephra_ray_hit hit = *found; // it lasts only until the next call
    tephra_destructible_damage(world, hit.object, 1000, &hit.point, &hit.normal);
}

static void finish(const char *name, machine *self)
{
    printf("%s:", name);
    for (int i = 0; i < CRATES; i++)
    {
        const tephra_destructible_info *crate =
            tephra_destructible_read(self->world, self->crates[i]);
        printf(" %s", crate->state == TEPHRA_STATE_INTACT ? "intact" : "broken");
    }
    printf(", %d fragments\n", (int)tephra_world_stats(self->world)->fragments);
    tephra_world_destroy(self->world);
}

int main(int argc, char **argv)
{
    if (argc != 2)
    {
        fputs("usage: example_server STARTER_PACK\n", stderr);
        return 2;
    }
    machine server = start(TEPHRA_ROLE_DEDICATED, argv[1]);
    machine client = start(TEPHRA_ROLE_CLIENT, argv[1]);
    size_t size = 0;
    for (int tick = 0; tick < 30; tick++)
    {
        if (tick == 10 || tick == 20)
            shoot(server.world, tick == 10 ? 0 : 6);
        tephra_world_step(server.world, 1.0 / 30);
        for (const void *message; (message = tephra_world_poll_message(server.world, &size));)
            require(client.world, tephra_world_receive(client.world, message, size) == TEPHRA_OK);
        tephra_world_step(client.world, 1.0 / 30);
    }

    machine late = start(TEPHRA_ROLE_CLIENT, argv[1]);
    const void *snapshot = tephra_world_snapshot(server.world, &size);
    require(server.world, snapshot != NULL);
    require(late.world, tephra_world_restore(late.world, snapshot, size) == TEPHRA_OK);

    finish("server", &server);
    finish("client", &client);
    finish("late joiner", &late);
    return 0;
}
