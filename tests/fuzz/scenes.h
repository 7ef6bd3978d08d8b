#pragma once

#include "client/core/scene.h"

/* Reads all that drawing would, and checks what the Scene's header promises. NULL is fine. */
void scene_check(const Scene *scene);
