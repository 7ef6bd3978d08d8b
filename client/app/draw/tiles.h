/* Pictures of the ground that repeat without a join. */
#pragma once

#include "client/app/draw/mesh.h"

typedef enum Tile { TILE_MEADOW, TILE_THICKET } Tile;

/* The side of a tile, in world units. */
#define TILE_SIZE 384.0F

/* For a world shown at `scale` canvas units to one of its own. */
Region tile_region(Canvas *canvas, Tile tile, float scale);
