/* One description of a world's fields serves for saving, loading, hashing and visiting them. */
#pragma once

#include "sim/codec.h"

void fields_code_rules(Codec *codec, Rules *rules);

/* What creating a world needs, but for the rules. */
void fields_code_origin(Codec *codec, uint64_t *seed, bool *spawns_off);

void fields_code_state(Codec *codec, World *world);
