/* What the podium says of a round. */
#pragma once

#include "client/app/draw/podium.h"

/* For a scene whose round is over. It has no places if the player was alone. */
PodiumCard results_podium(const Scene *scene);

/* For a lobby whose table is not empty. */
PodiumCard results_series_podium(const SceneLobby *lobby);
