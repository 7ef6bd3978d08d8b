/* Starting and ending what is on the field, with the screens and the files that go with it. */
#pragma once

#include "client/app/app.h"
#include "client/app/store/saves.h"

/* The player's key, name and skin. `name` has to last for as long as the result is used. */
ClientDef flow_player(const App *app, char name[NAME_SIZE]);

void flow_play_solo(App *app, const SoloPlan *plan);
void flow_resume(App *app, Mode mode);
void flow_join(App *app, const JoinPlan *plan);

/* Moves the match on, and deals with its end. */
void flow_advance_match(App *app, Microseconds elapsed);

/* Back to the screen that the match began from. A solo run under way is saved, or else listed. */
void flow_leave_match(App *app, bool save);

/* Whether there is a solo run that could be taken up again. */
bool flow_can_save(const App *app);

bool flow_watch(App *app, const char *path, Error *error);
void flow_watch_dropped(App *app, const char *path);
void flow_stop_watching(App *app);

/* Ends all of it, as when the window is closed. */
void flow_quit(App *app);
