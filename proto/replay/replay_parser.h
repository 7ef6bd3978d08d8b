/* Turns the messages inside a replay's chunks into values, trusting none of them. */
#pragma once

#include "proto/replay/replay.h"

/* What frames have said since the last key frame. */
typedef struct ReplayParser ReplayParser;

ReplayParser *replay_parser_create(void);
void replay_parser_destroy(ReplayParser *parser);

/* Call once, before any frame. The labels belong to the parser. */
bool replay_parse_header(ReplayParser *parser, ReplayBytes bytes, ReplayInfo *info);

/* Takes `is_key` from the frame, and fills in the rest but for `index` and `tick`. */
bool replay_parse_frame(ReplayParser *parser, ReplayBytes bytes, ReplayFrame *frame);

const PlayerInfo *replay_parser_player(const ReplayParser *parser, PlayerId player);
