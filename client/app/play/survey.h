/* Fetches a server's rooms and leaderboards without joining, and then hangs up. */
#pragma once

#include "client/app/play/online.h"

enum { SURVEY_ROOMS_MAX = 200 };

typedef struct SurveyRoom {
    char name[ROOM_NAME_SIZE];
    uint32_t mode, difficulty, players, seats;
    bool has_password;
} SurveyRoom;

typedef struct SurveyRecord {
    char name[NAME_SIZE];
    uint32_t best_score, best_wave, rounds, wins;
    bool is_you;
} SurveyRecord;

typedef struct SurveyBoard {
    SurveyRecord records[LEADERBOARD_MAX];
    uint32_t count;
} SurveyBoard;

/* All zero is one that has not begun. */
typedef struct Survey {
    Online *online; /* NULL once it is over */
    bool asked, has_rooms;
    uint32_t boards_fetched; /* in the order of the modes */
    Error failure;           /* empty unless the server could not be asked at all */

    SurveyRoom rooms[SURVEY_ROOMS_MAX];
    uint32_t room_count;
    SurveyBoard boards[MODE_COUNT];
} Survey;

/* What an earlier survey found stays until it is replaced. */
void survey_start(Survey *survey, const Invite *invite, ClientDef player);
void survey_update(Survey *survey, Microseconds now);
void survey_stop(Survey *survey);
