#include "client/app/notices.h"

#include <stdio.h>
#include <string.h>

#define SECONDS_EACH 9.0F

void print_problem(const char *text) {
    fprintf(stderr, "ratsnake: %s\n", text);
}

void notices_add(Notices *notices, const Error *notice) {
    for (uint32_t i = 0; i < notices->count; i++) {
        if (strcmp(notices->items[i].text, notice->text) == 0) {
            return;
        }
    }
    print_problem(notice->text);
    if (notices->count < NOTICES_MAX) {
        notices->items[notices->count++] = *notice;
    }
}

const char *notices_advance(Notices *notices, float seconds) {
    if (notices->count == 0) {
        return NULL;
    }
    notices->seconds_shown += seconds;
    if (notices->seconds_shown > SECONDS_EACH) {
        notices->seconds_shown = 0;
        notices->count--;
        memmove(notices->items, notices->items + 1, notices->count * sizeof notices->items[0]);
    }
    return notices->count > 0 ? notices->items[0].text : NULL;
}
