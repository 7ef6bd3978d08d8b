/* What anyone may learn about a server through A2S. */
#pragma once

#include "proto/link/a2s.h"
#include "server/core/server.h"

void status_query_answer(const Server *server, const ServerSettings *settings, A2sKind question,
                         A2sPacket *answer);
