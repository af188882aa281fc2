// From the linear scene to the sRGB result: exposure, bloom and the tone curve.
#ifndef TEPHRA_CLI_DEVELOP_H
#define TEPHRA_CLI_DEVELOP_H

#include "painter.h"

/// `exposure` is in stops. It leaves the result as the target.
bool tp_develop(tp_painter *painter, float exposure, float bloom, tp_reason *reason);

#endif
