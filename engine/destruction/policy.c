// Who is asked how much, whether and for how long. The rules here serve a world without scripts.
#include "destruction/destruction.h"

static const double LOWEST_FPS = 15, PRELOAD_FRACTION = 0.7;
static const double SMOOTH_FPS = 30, LEAST_SPAWN_SCALE = 0.25, LOW_DETAIL_SCALE = 0.5;

// The median, which one hitch does not move.
static double usual_step(const double *steps)
{
    double sorted[TP_STEPS_REMEMBERED];
    for (int i = 0; i < TP_STEPS_REMEMBERED; i++)
    {
        int at = i;
        for (; at > 0 && sorted[at - 1] > steps[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = steps[i];
    }
    return sorted[TP_STEPS_REMEMBERED / 2];
}

tephra_status tp_destruction_status(tp_destruction *self)
{
    if (self->usual_step == 0)
        self->usual_step = usual_step(self->recent_steps);
    // Rounded, so that steps of 1/15 s are 15 FPS even if the host counts in floats.
    double fps = isnan(self->fps) ? round(1000 / self->usual_step) / 1000 : self->fps;
    return (tephra_status){.fps = fps,
                           .wave_size = self->wave_size,
                           .large_wave = self->settings.large_wave,
                           .fragments = self->loose,
                           .detail = self->settings.detail,
                           .role = self->settings.role,
                           .fps_reported = !isnan(self->fps)};
}

static double built_in_rule(tephra_hook hook, double given, const tephra_question *question)
{
    const tephra_status *status = question->status;
    const tephra_fragment *fragment = question->fragment;
    switch (hook)
    {
    case TEPHRA_HOOK_DEBRIS_LIFESPAN:
        return status->fps <= LOWEST_FPS || status->wave_size >= status->large_wave ? 0 : given;
    case TEPHRA_HOOK_FRAGMENT_DAMAGE:
        return given * fmax(0, 1 - question->distance / question->radius);
    case TEPHRA_HOOK_CAN_DETACH:
        return fragment->health <= 0 && !fragment->ignore_damage &&
               !fragment->only_on_full_destruction;
    case TEPHRA_HOOK_DETACH_IMPULSE:
        return fmin(given * question->damage_to_impulse, question->max_impulse);
    case TEPHRA_HOOK_SHOULD_PRELOAD:
        return question->health_fraction <= PRELOAD_FRACTION;
    case TEPHRA_HOOK_SPAWN_SCALE:
        given *= status->detail == TEPHRA_DETAIL_LOW ? LOW_DETAIL_SCALE : 1;
        return status->fps_reported
                   ? given * fmin(fmax(status->fps / SMOOTH_FPS, LEAST_SPAWN_SCALE), 1)
                   : given;
    default:
        return given;
    }
}

static double ask_host(tp_destruction *self, tephra_hook hook, double so_far,
                       const tephra_question *question)
{
    static const char names[][20] = {"debris_lifespan", "fragment_budget", "fragment_lifespan",
                                     "fragment_damage", "can_detach",      "detach_impulse",
                                     "should_preload",  "spawn_scale"};
    tp_rulers *rulers = &self->rulers;
    double answer = rulers->host(rulers->host_user, hook, so_far, question);
    if (answer >= 0)
        return answer;
    if (!(rulers->scolded >> hook & 1))
        tp_report(self->context, TEPHRA_LOG_ERROR,
                  "the host's policy must answer %s with 0 or more, not %g", names[hook], answer);
    rulers->scolded |= 1U << hook;
    return so_far;
}

double tp_destruction_ask(tp_destruction *self, tephra_hook hook, double given, const tp_kind *kind,
                          tephra_question question)
{
    const tp_rulers *rulers = &self->rulers;
    tephra_status status = tp_destruction_status(self);
    question.status = &status;
    if (kind)
    {
        question.radius = kind->desc.partial_radius;
        question.damage_to_impulse = kind->desc.damage_to_impulse;
        question.max_impulse = kind->desc.max_impulse;
    }
    *rulers->asking = true;
    double answer = NAN;
    if (rulers->scripts && rulers->script_hooks >> hook & 1)
        answer = rulers->scripts(rulers->script_state, hook, given, &question,
                                 kind ? kind->desc.user : NULL);
    if (!(answer >= 0))
        answer = built_in_rule(hook, given, &question);
    if (rulers->host)
        answer = ask_host(self, hook, answer, &question);
    *rulers->asking = false;
    return answer;
}
