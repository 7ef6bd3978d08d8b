/* The last step of a frame: drawing what the other steps have left. */
#pragma once

#include "client/app/app.h"

/* The field, the HUD, the top screen's sketch and a notice. The caller presents the result. */
CanvasStats frame_draw(const App *app);
