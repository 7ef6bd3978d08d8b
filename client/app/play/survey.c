#include "client/app/play/survey.h"

#include "proto/control/words.h"

void survey_start(Survey *survey, const Invite *invite, ClientDef player) {
    survey_stop(survey);
    player.browse = true;
    player.no_reconnect = true;
    survey->online = online_create(invite, player);
    survey->asked = false;
    survey->boards_fetched = 0;
    survey->failure.text[0] = '\0';
}

void survey_stop(Survey *survey) {
    online_destroy(survey->online);
    survey->online = NULL;
}

static void copy_rooms(Survey *survey, const Rs__Rooms *rooms) {
    survey->has_rooms = true;
    survey->room_count = 0;
    for (size_t i = 0; i < rooms->n_rooms && i < SURVEY_ROOMS_MAX; i++) {
        const Rs__Room *from = rooms->rooms[i];
        SurveyRoom *room = &survey->rooms[survey->room_count++];
        *room = (SurveyRoom){"",          from->mode,        from->difficulty, from->players,
                             from->seats, from->has_password};
        words_clean_line(room->name, sizeof room->name, from->name);
    }
}

static void copy_board(SurveyBoard *board, const Rs__Leaderboard *leaderboard) {
    board->count = 0;
    for (size_t i = 0; i < leaderboard->n_records && i < LEADERBOARD_MAX; i++) {
        const Rs__Record *from = leaderboard->records[i];
        SurveyRecord *record = &board->records[board->count++];
        *record = (SurveyRecord){"",           from->best_score, from->best_wave,
                                 from->rounds, from->wins,       from->is_you};
        words_clean_name(record->name, from->name);
    }
}

/* The client keeps only the latest leaderboard, so they are asked for one at a time. */
static void take_answers(Survey *survey, Client *client) {
    if (client_rooms(client)) {
        copy_rooms(survey, client_rooms(client));
    }
    const Rs__Leaderboard *leaderboard = client_leaderboard(client);
    if (leaderboard && leaderboard->mode == survey->boards_fetched) {
        copy_board(&survey->boards[survey->boards_fetched++], leaderboard);
        if (survey->boards_fetched < MODE_COUNT) {
            client_ask_leaderboard(client, (Mode)survey->boards_fetched);
        } else {
            client_leave(client);
        }
    }
}

void survey_update(Survey *survey, Microseconds now) {
    if (!survey->online) {
        return;
    }
    online_update(survey->online, now);
    Client *client = online_client(survey->online);
    if (online_is_over(survey->online)) {
        if (!survey->asked) {
            error_set(&survey->failure, "%s", online_failure(survey->online));
        }
        survey_stop(survey);
    } else if (client_state(client) == CLIENT_BROWSING && !survey->asked) {
        survey->asked = true;
        client_ask_rooms(client);
        client_ask_leaderboard(client, (Mode)0);
    } else if (client_state(client) == CLIENT_BROWSING) {
        take_answers(survey, client);
    }
}
