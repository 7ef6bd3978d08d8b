#include "client/app/ui/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/check.h"
#include "sim/kinds.h"

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

const char *difficulty_label(uint32_t difficulty) {
    static const char *const LABELS[DIFFICULTY_COUNT] = {"Easy", "Normal", "Hard", "Frenzy"};
    return difficulty < DIFFICULTY_COUNT ? LABELS[difficulty] : "Other";
}

Phrase phrase_count(uint32_t count, const char *singular) {
    if (count == 0) {
        return phrase("No %ss", singular);
    }
    return phrase("%u %s%s", count, singular, count == 1 ? "" : "s");
}

Phrase phrase_clock(uint32_t seconds) {
    return phrase("%u:%02u", seconds / 60, seconds % 60);
}

Phrase phrase_date(int64_t seconds_since_1970) {
    Phrase result = {""};
    const struct tm *local = localtime(&(time_t){(time_t)seconds_since_1970});
    if (local) {
        strftime(result.text, sizeof result.text, "%d %b %Y, %H:%M", local);
    }
    return result;
}

Phrase phrase_steering_keys(const Bindings *bindings) {
    static const struct {
        Action action;
        SDL_Scancode arrow;
    } WAYS[] = {{ACTION_UP, SDL_SCANCODE_UP},
                {ACTION_LEFT, SDL_SCANCODE_LEFT},
                {ACTION_DOWN, SDL_SCANCODE_DOWN},
                {ACTION_RIGHT, SDL_SCANCODE_RIGHT}};
    Phrase keys = {""};
    bool arrows_too = true;
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        keys =
            phrase("%s%s%s", keys.text, i > 0 ? " " : "", action_caption(bindings, WAYS[i].action));
        arrows_too = arrows_too && bindings->keys[WAYS[i].action][1] == WAYS[i].arrow;
    }
    return arrows_too ? phrase("%s or arrows", keys.text) : keys;
}
