#include "base/stopwatch.h"

#include "base/platform.h"

#include <math.h>

enum
{
    TRIALS = 16,
    SWITCHES_IN_A_TRIAL = 32,
};

// Reading the clock takes as long as a simple module does over a block, so that is taken off. The
// quickest trial is the one that nothing interrupted.
void tp_stopwatch_start(tp_stopwatch *watch)
{
    double least = HUGE_VAL;
    *watch = (tp_stopwatch){.running = true};
    for (int trial = 0; trial < TRIALS; trial++)
    {
        tp_time_account idle = {0};
        for (int i = 0; i < SWITCHES_IN_A_TRIAL; i++)
            tp_stopwatch_switch(watch, &idle);
        tp_stopwatch_switch(watch, NULL);
        least = fmin(least, idle.step_seconds / SWITCHES_IN_A_TRIAL);
    }
    watch->overhead = least;
}

void tp_stopwatch_switch(tp_stopwatch *watch, tp_time_account *account)
{
    double now = tp_platform_seconds();
    tp_time_account *charged = watch->account;
    if (charged)
        *(watch->drawing ? &charged->draw_seconds : &charged->step_seconds) +=
            now - watch->since - watch->overhead;
    watch->account = account;
    watch->since = now;
}
