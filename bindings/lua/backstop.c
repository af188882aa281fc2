#include "backstop.h"

#include "base/context.h"
#include "base/platform.h"

#include <tephra/world.h>

// Seconds. An operation takes 1 to 50 ns, and a few hundred where vectors are interpreted.
static const double slowest_operation = 1e-6;
static const double suspicious_debt = 0.01;
static const double largest_debt = 0.4;

static double read_clock(const tp_backstop *backstop)
{
    return backstop->suspicious ? tp_platform_thread_seconds() : tp_platform_coarse_seconds();
}

void tp_backstop_start(tp_backstop *backstop)
{
    backstop->since = read_clock(backstop);
    backstop->running = true;
}

bool tp_backstop_end(tp_backstop *backstop, double operations, double budget)
{
    double taken = backstop->running ? read_clock(backstop) - backstop->since : 0;
    backstop->running = false;
    backstop->debt = TP_MAX(backstop->debt + taken - operations * slowest_operation, 0);
    if (!backstop->suspicious && backstop->debt > suspicious_debt)
        *backstop = (tp_backstop){.suspicious = true};
    return backstop->debt > largest_debt * TP_MAX(budget / TEPHRA_DEFAULT_SCRIPT_BUDGET, 1);
}
