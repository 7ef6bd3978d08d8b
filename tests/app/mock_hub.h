/* Stands in for every site that the game calls, and sends players to the den. It also keeps status
   queries from all but the den. A program that uses it needs the link options of app.hub_list. */
#pragma once

#include "tests/app/den.h"

#define MOCK_HUB_URL "https://hub.example/snakes/"

typedef struct MockHub {
    /* For the test to set. */
    bool is_down, holds_answers;
    const char *description; /* of GET connect; NULL for a hub's */
    unsigned refusal;        /* the status of POST v1/play; 0 for a seat */
    const char *sentence;
    uint32_t retry_after_seconds;
    const char *next_invite; /* the next seat is there, and not in the den */
    uint32_t extra_servers;  /* on the list, beside the den and one guest */

    uint32_t plays, pings;
    Microseconds played_at;
    char last_url[2 * SITE_URL_SIZE], last_wish[512];
} MockHub;

extern MockHub hub;

/* Answers the call that was held, and holds no more. */
void mock_hub_let_go(void);

/* Makes it the player's community. Call it before the game starts. */
void mock_hub_remember(void);
