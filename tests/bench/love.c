#include "love.h"

#include "scene.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/// Skips whatever else LÖVE and its drivers print.
static bool read_reply(const love_peer *love, double *number)
{
    static const char mark[] = "reply ";
    char line[256];
    while (fgets(line, sizeof line, love->replies))
        if (strncmp(line, mark, strlen(mark)) == 0)
        {
            *number = strtod(line + strlen(mark), NULL);
            return true;
        }
    return false;
}

static void become_love(const int *requests, const int *replies, uint32_t live, int steps)
{
    char numbers[3][16];
    (void)snprintf(numbers[0], sizeof numbers[0], "%u", live);
    (void)snprintf(numbers[1], sizeof numbers[1], "%u", scene_capacity(live));
    (void)snprintf(numbers[2], sizeof numbers[2], "%d", steps);
    dup2(requests[0], STDIN_FILENO);
    dup2(replies[1], STDOUT_FILENO);
    close(requests[1]);
    close(replies[0]);
    execlp("xvfb-run", "xvfb-run", "-a", "love", "tests/bench/love", numbers[0], numbers[1],
           numbers[2], (char *)NULL);
    _exit(1);
}

bool love_start(love_peer *love, uint32_t live, int steps)
{
    int requests[2] = {0};
    int replies[2] = {0};
    bench_require(pipe(requests) == 0 && pipe(replies) == 0, NULL, "making a pipe");
    love->process = fork();
    bench_require(love->process >= 0, NULL, "starting a process");
    if (love->process == 0)
        become_love(requests, replies, live, steps);
    close(requests[0]);
    close(replies[1]);
    love->requests = fdopen(requests[1], "w");
    love->replies = fdopen(replies[0], "r");
    bench_require(love->requests && love->replies, NULL, "opening a pipe");

    double count = 0;
    if (!read_reply(love, &count))
    {
        love_stop(love);
        return false;
    }
    bench_require(count > 0.95 * live && count < 1.05 * live, NULL, "reaching LÖVE's steady count");
    return true;
}

double love_measure(void *context)
{
    const love_peer *love = context;
    double cost = 0;
    bool asked = fputs("measure\n", love->requests) >= 0 && fflush(love->requests) == 0;
    bench_require(asked && read_reply(love, &cost), NULL, "measuring LÖVE");
    return cost;
}

void love_stop(love_peer *love)
{
    (void)fclose(love->requests); // the end of its input ends it
    waitpid(love->process, NULL, 0);
    (void)fclose(love->replies);
}
