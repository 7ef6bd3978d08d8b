#include "tools/bots/answers.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

static const char ELLIPSIS[] = "...";

static const char *skip_white_space(const char *from, const char *end) {
    while (from < end && (*from == ' ' || *from == '\t' || *from == '\r' || *from == '\n')) {
        from++;
    }
    return from;
}

const char *answer_quote(const AnswerReader *reader, char quote[ANSWER_QUOTE_SIZE]) {
    const char *end = reader->bytes + reader->size;
    const char *from = skip_white_space(reader->bytes, end);
    size_t length = 0;
    for (; from < end && *from != '\n' && *from != '\r'; from++) {
        if (length == ANSWER_QUOTE_SIZE - sizeof ELLIPSIS) {
            memcpy(quote + length, ELLIPSIS, sizeof ELLIPSIS);
            return quote;
        }
        quote[length++] = *from >= ' ' && *from <= '~' ? *from : '?';
    }
    quote[length] = '\0';
    return quote;
}

/* Gives what is wrong with the line, or NULL. */
static const char *parse(const char *line, const char *end, Angle *target) {
    const char *rest = NULL;
    cJSON *json = cJSON_ParseWithLengthOpts(line, (size_t)(end - line), &rest, false);
    bool is_object = cJSON_IsObject(json) && skip_white_space(rest, end) == end;
    double degrees = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(json, "target"));
    cJSON_Delete(json);
    if (!is_object) {
        return "which is not a JSON object; notes belong on standard error";
    }
    if (!isfinite(degrees)) {
        return "which has no number for \"target\"";
    }
    *target = angle_from_degrees((Fixed)lround(fmod(degrees, 360) * FIXED_ONE));
    return NULL;
}

AnswerStatus answer_take(AnswerReader *reader, Angle *target, Error *refusal) {
    const char *end = reader->bytes + reader->size;
    const char *line = skip_white_space(reader->bytes, end);
    const char *line_end = memchr(line, '\n', (size_t)(end - line));
    if (line_end == NULL && reader->size < ANSWER_SIZE_MAX) {
        return ANSWER_INCOMPLETE;
    }
    if (line_end == NULL) {
        error_set(refusal, "flooded its output: %d bytes held no whole answer", ANSWER_SIZE_MAX);
        return ANSWER_REFUSED;
    }
    const char *flaw = parse(line, line_end, target);
    if (flaw != NULL) {
        char quote[ANSWER_QUOTE_SIZE];
        error_set(refusal, "printed `%s`, %s", answer_quote(reader, quote), flaw);
        return ANSWER_REFUSED;
    }
    reader->size = (size_t)(end - (line_end + 1));
    memmove(reader->bytes, line_end + 1, reader->size);
    return ANSWER_TAKEN;
}
