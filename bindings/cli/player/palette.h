// The colours of the player's text and panels, in sRGB.
#ifndef TEPHRA_CLI_PALETTE_H
#define TEPHRA_CLI_PALETTE_H

#include <tephra/base.h>

#define TP_BRIGHT ((tephra_color){0.95F, 0.95F, 0.95F, 1})
#define TP_DIM ((tephra_color){0.55F, 0.58F, 0.64F, 1})
#define TP_ACCENT ((tephra_color){1, 0.78F, 0.35F, 1})
#define TP_PANEL ((tephra_color){0.05F, 0.06F, 0.09F, 0.8F})
#define TP_BAR ((tephra_color){0.2F, 0.24F, 0.34F, 0.9F})

#endif
