// Feeds each fuzz target its seeds and what fuzzing has found. An input whose name starts with
// "good_" must be taken, and any other refused.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct replay
{
    rig *rig;
    char folder[1024];
    uint32_t taken, refused;
} replay;

static void feed_file(void *context, const char *name)
{
    replay *self = context;
    const tephra_files *files = tephra_system_files();
    char path[2048];
    snprintf(path, sizeof path, "%s/%s", self->folder, name);
    print_message("%s\n", name);
    tephra_file_info info;
    assert_true(files->stat(files->user, path, &info));
    uint8_t *bytes = malloc(info.size);
    assert_true(files->read(files->user, path, bytes, info.size));
    bool taken = self->rig->target->feed(self->rig, (span){bytes, info.size});
    free(bytes);
    if (taken != (strncmp(name, "good_", strlen("good_")) == 0))
        fail_msg("it was %s%s", taken ? "taken" : "refused: ",
                 taken ? "" : tephra_world_last_error(self->rig->world));
    ++*(taken ? &self->taken : &self->refused);
}

static void replay_inputs(void **state)
{
    const fuzz_target *target = *state;
    replay self = {.rig = rig_open(target)};
    self.rig->thorough = true;
    snprintf(self.folder, sizeof self.folder, "%s/inputs/%s", FUZZ_FOLDER, target->name);
    const tephra_files *files = tephra_system_files();
    assert_true(files->list(files->user, self.folder, feed_file, &self));
    assert_true(self.taken > 0 && self.refused > 0);
    rig_close(self.rig);
}

int main(void)
{
    struct CMUnitTest tests[FUZZ_TARGETS];
    for (uint32_t i = 0; i < FUZZ_TARGETS; i++)
        tests[i] = (struct CMUnitTest){fuzz_targets[i]->name, replay_inputs,
                                       .initial_state = (void *)fuzz_targets[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
