/* Every screen. Each is a file of this folder. */
#pragma once

#include "client/app/screen.h"
#include "client/app/store/communities.h"

extern const Screen TITLE_SCREEN, SOLO_SCREEN, RUNS_SCREEN, JOIN_SCREEN, HOST_SCREEN;
extern const Screen LESSONS_SCREEN, BRIEFING_SCREEN, VERDICT_SCREEN, SKINS_SCREEN;
extern const Screen REPLAYS_SCREEN, REPLAY_SCREEN;
extern const Screen SETTINGS_SCREEN, KEYS_SCREEN, HELP_SCREEN;
extern const Screen CONNECTING_SCREEN, MATCH_SCREEN, PAUSE_SCREEN, CHAT_SCREEN, PLAYERS_SCREEN;
extern const Screen ADD_COMMUNITY_SCREEN, MOVING_SCREEN, WAITING_SCREEN;
extern const Screen FRIENDS_SCREEN, LOBBY_SCREEN, NAME_SCREEN, SERIES_SCREEN, INVITE_SCREEN;

/* These start a match, and open its screen. */
void match_screen_start_solo(ScreenContext *context, const SoloPlan *plan);
void match_screen_start_daily(ScreenContext *context);
void match_screen_resume(ScreenContext *context, Mode mode);
void match_screen_join(ScreenContext *context, const JoinPlan *plan);

/* Call it on every frame of a match. It opens and closes the screens that the server's state calls
   for: those of connecting, of moving, of waiting for a restart, and of a lobby. */
void match_screen_follow_server(ScreenContext *context);

/* Play with friends, with a party's link filled in. */
void friends_screen_show(ScreenStack *stack, const JoinPlan *link);

/* Quick play on a page's own server, or through its hub. Needs platform_home. */
JoinPlan home_plan(void);

/* The screen on which the password for that plan is typed: a party's, or a server's. */
void password_screen_show(ScreenStack *stack, const JoinPlan *plan, const char *server_name);

/* Opens what a typed address leads to: a server's rooms, a community's servers, or a party. */
void address_screen_follow(ScreenContext *context, const char *text);

/* A hub's list of servers. */
void community_screen_show(ScreenStack *stack, const Community *community);

/* False if the match is no party. */
bool lobby_screen_copy_link(const Play *play);

/* The first opens a lesson of the book with its briefing. The second begins the present one anew.
 */
void lesson_screen_start(ScreenContext *context, uint32_t index);
void lesson_screen_try_again(ScreenContext *context);

/* Over the match: how far the lesson has got. */
void lesson_screen_show_goal(ScreenContext *context);

/* A row that tells of an earned skin. */
#define SKIN_NEWS_HEIGHT 62.0F
void skins_sketch_news(ScreenContext *context, Rect row, uint32_t skin);

/* Shows such a row at the top of an area for a while, for each skin that is newly earned. */
void skins_announce(ScreenContext *context, float *seconds_shown, Rect area);

/* Leaves the match, for the screen that it began from. */
void match_screen_leave(ScreenContext *context, bool save);

/* The same for a match whose link has failed: it then says why, or asks for a password. */
void match_screen_fail(ScreenContext *context, const char *why);

/* Tells the player, over the paused run, that saving it has failed. */
void pause_screen_say_not_saved(ScreenStack *stack);

/* Takes the place of any replay that is being watched. */
bool replay_screen_watch(ScreenContext *context, const char *place, Error *error);

/* For a window that is being closed. True if a hosted game's guests have to be counted first. If
   the player is being asked already, it is false, so that a second try closes the window. */
bool host_screen_delays_quitting(ScreenContext *context);

/* Call it every frame. Once the count is in, it quits, or else asks and returns true. */
bool host_screen_ask_before_quitting(ScreenContext *context);

/* One server's rooms and leaderboard. Its main button follows the plan. */
void rooms_screen_show(ScreenStack *stack, const JoinPlan *plan, const char *name);
void rooms_screen_show_leaderboard(ScreenStack *stack, const JoinPlan *plan, const char *name,
                                   Mode mode);

/* A dialog that only has to be acknowledged. */
typedef struct MessageScreen {
    const char *heading; /* a constant */
    char text[ERROR_TEXT_MAX];
} MessageScreen;

void message_show(ScreenStack *stack, const char *heading, const char *text);

/* A dialog before something that cannot be undone. Enter and Escape both say no. */
typedef struct Question {
    const char *heading, *yes, *no;      /* constants */
    void (*act)(ScreenContext *context); /* on yes, once the dialog has gone */
} Question;

void question_ask(ScreenStack *stack, Question question, const char *text);

/* Whether the top screen is a question with that `act`. */
bool question_is_open(const ScreenStack *stack, void (*act)(ScreenContext *context));
