// libFuzzer's entry points. It leaves alone the flags that start with two dashes: `--target=NAME`
// chooses what to feed, and `--seconds=N` ends the run after that much processor time.
#define _POSIX_C_SOURCE 200809L

#include "fuzz.h"

#include "runtime.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum
{
    INPUTS_FOR_A_WORLD = 2000, // then it is destroyed, which shows any leak
    INPUTS_FOR_A_CLOCK_READING = 100,
    THOROUGH_ONE_IN = 16,
    LUA_COUNTERS = 1 << 13,
};

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// libFuzzer takes these as coverage, like the counters that the compiler adds to C.
__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t lua_counters[LUA_COUNTERS];
static uint32_t previous_line;
static const fuzz_target *target;
static rig *current;
static double seconds = INFINITY;

static void close_rig(void)
{
    if (current)
        rig_close(current);
    current = NULL;
}

// Counts each move from one line of Tephra's scripts to another. A function is known by its lines,
// which are the same in every run.
__attribute__((no_sanitize("address", "undefined", "coverage"))) static void
count_line(lua_State *lua, lua_Debug *frame)
{
    lua_getinfo(lua, "S", frame);
    if (frame->source[0] != '=' || frame->source[1] != '[')
        return;
    uint32_t function = (uint32_t)frame->linedefined * 1021 + (uint32_t)frame->lastlinedefined;
    uint32_t line = (function * 1021 + (uint32_t)frame->currentline) * 0x9E3779B1U >> 16;
    uint8_t *counter = &lua_counters[(line ^ previous_line) % LUA_COUNTERS];
    *counter += *counter < UINT8_MAX;
    previous_line = line >> 1;
}

// By the input alone, so that what it shows can be shown again.
static bool is_chosen(span input)
{
    char *text = span_copy(input);
    uint64_t digest = tephra_id(text);
    free(text);
    return (digest >> 32) % THOROUGH_ONE_IN == 0;
}

static const char *value_of(const char *argument, const char *flag)
{
    return strncmp(argument, flag, strlen(flag)) == 0 ? argument + strlen(flag) : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    for (int i = 1; i < *count; i++)
    {
        const char *name = value_of((*arguments)[i], "--target=");
        const char *limit = value_of((*arguments)[i], "--seconds=");
        seconds = limit ? strtod(limit, NULL) : seconds;
        for (uint32_t t = 0; name && t < FUZZ_TARGETS; t++)
            if (strcmp(name, fuzz_targets[t]->name) == 0)
                target = fuzz_targets[t];
    }
    if (target)
        return atexit(close_rig); // the leak check cannot follow LuaJIT's tagged pointers
    fputs("tephra_fuzz needs --target=NAME, which names a folder of tests/fuzz/inputs\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint32_t inputs;
    if (has_complaint((span){data, size})) // a message may quote it
        return 0;
    current = current ? current : rig_open(target);
    const tp_runtime *runtime = tp_runtime_find(current->world);
    if (runtime)
        lua_sethook(runtime->state, count_line, LUA_MASKLINE, 0);
    previous_line = 0;
    current->thorough = is_chosen((span){data, size});
    target->feed(current, (span){data, size});
    if (++inputs % INPUTS_FOR_A_WORLD == 0)
        close_rig();
    if (inputs % INPUTS_FOR_A_CLOCK_READING == 0 && (double)clock() / CLOCKS_PER_SEC >= seconds)
        raise(SIGUSR1); // libFuzzer then stops between two inputs, and prints its totals
    return 0;
}
