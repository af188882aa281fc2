#include "likeness.h"

#include "gpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float tolerance = 2.01F / 255;

typedef struct picture
{
    int test, number;
    struct picture *next;
    float colors[SIDE * SIDE * 4];
} picture;

// Tests run in turn, and cmocka gives them nothing in common.
static picture *kept;
static bool keeping;
static int test, number;

void likeness_begin_run(bool is_first)
{
    keeping = is_first;
    test = 0;
}

void likeness_begin_test(void)
{
    test++;
    number = 0;
}

static void compare(const float *first, const float *colors)
{
    for (int i = 0; i < SIDE * SIDE * 4; i++)
        if (!(fabsf(colors[i] - first[i]) <= tolerance * fmaxf(first[i], 1)))
            fail_msg("picture %d: channel %d at (%d, %d) is %g, and was %g in the first back end",
                     number, i % 4, i / 4 % SIDE, i / 4 / SIDE, colors[i], first[i]);
}

void likeness_see(const float *colors)
{
    number++;
    if (keeping)
    {
        picture *made = malloc(sizeof *made);
        assert_non_null(made);
        *made = (picture){test, number, kept};
        memcpy(made->colors, colors, sizeof made->colors);
        kept = made;
        return;
    }
    for (const picture *first = kept; first; first = first->next)
        if (first->test == test && first->number == number)
        {
            compare(first->colors, colors);
            return;
        }
    fail_msg("the first back end drew no picture %d in this test", number);
}

void likeness_forget(void)
{
    for (picture *next = NULL; kept; kept = next)
    {
        next = kept->next;
        free(kept);
    }
}
