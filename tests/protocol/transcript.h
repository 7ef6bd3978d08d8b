/* What a client received, once unsealed, as lines of text:

       ratsnake session 1
       control HEX
       snapshot HEX PIN VALUES

   VALUES is what the server meant, as JSON, and PIN is 16 bytes of BLAKE2b of that text. A stored
   transcript leaves VALUES out, so neither may ever be written differently. */
#pragma once

#include <stdio.h>

#include "proto/snapshot/snapshot.h"
#include "proto/wire.h"

#define TRANSCRIPT_HEADING "ratsnake session 1\n"

typedef struct Pin {
    char hex[33];
} Pin;

typedef struct TranscriptLine {
    Channel channel;
    uint8_t bytes[SERVER_CONTROL_MAX];
    size_t size;
    Pin pin; /* of a snapshot */
} TranscriptLine;

Pin transcript_pin(const Snapshot *snapshot);

/* `meant` is NULL for a control message. */
void transcript_write(FILE *file, const uint8_t *bytes, size_t size, const Snapshot *meant);

/* From past the heading. False at the end. */
bool transcript_read(FILE *file, TranscriptLine *line);
