// Shares out the calling thread's time between accounts, for the profile.
#ifndef TEPHRA_BASE_STOPWATCH_H
#define TEPHRA_BASE_STOPWATCH_H

#include <stdbool.h>

typedef struct tp_time_account
{
    double step_seconds, draw_seconds;
} tp_time_account;

/// Starts zeroed, which is stopped. While it runs, no work may go to another thread.
typedef struct tp_stopwatch
{
    bool running;
    bool drawing;             // which of an account's sums grows
    tp_time_account *account; // that is being charged, or null
    double since;
    double overhead; // of one switch
} tp_stopwatch;

void tp_stopwatch_start(tp_stopwatch *watch);
void tp_stopwatch_switch(tp_stopwatch *watch, tp_time_account *account);

/// From now on time goes to `account`, which may be null. Returns the account to go back to.
static inline tp_time_account *tp_charge(tp_stopwatch *watch, tp_time_account *account)
{
    tp_time_account *before = watch->account;
    if (watch->running)
        tp_stopwatch_switch(watch, account);
    return before;
}

/// The same for a part of some work, which counts only while that work does.
static inline tp_time_account *tp_charge_part(tp_stopwatch *watch, tp_time_account *account)
{
    tp_time_account *before = watch->account;
    if (before)
        tp_stopwatch_switch(watch, account);
    return before;
}

#endif
