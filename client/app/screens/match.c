/* What lies over a match besides the HUD: the corner buttons, the countdown, hints, the vote and
   the bars for watching. Below that is how a match begins and ends. */
#include "client/app/draw/field.h"
#include "client/app/screens/hints.h"

#define READY_AFTER_PAUSE_SECONDS 1.0F
#define UNSEEN_MOVE_SECONDS 1.0F

typedef struct MatchScreen {
    Hints hints;
    float news_seconds;
    uint32_t beat; /* of the countdown, as last heard */
    bool has_begun;
    uint32_t steers_when_held;
} MatchScreen;

static void enter(ScreenContext *context, void *state) {
    MatchScreen *screen = state;
    SoloRun *run = context->play->solo;
    screen->steers_when_held = context->steers;
    if (!screen->has_begun) {
        context->hud->show_log = false;
    } else if (run && run->countdown <= 0 && !play_is_onlooker(context->play)) {
        run->ready_seconds = fmaxf(run->ready_seconds, READY_AFTER_PAUSE_SECONDS);
    }
    screen->has_begun = true;
}

static void show_get_ready(ScreenContext *context, const MatchScreen *screen) {
    SoloRun *run = context->play->solo;
    bool steered = context->steers != screen->steers_when_held;
    run->ready_seconds = steered ? 0 : run->ready_seconds - context->seconds;
    TextStyle style = {TEXT_TITLE, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
    HudLayout layout = overlay_layout(context);
    sketch_text(&context->ui->sketch, hud_banner_point(&layout), style, "Get ready");
}

/* A ring round the head, so that it is found at once, and an arrow the way that it will set off. */
static void paint_aim(Canvas *canvas, const SketchMark *mark) {
    Point way = {cosf(mark->angle), -sinf(mark->angle)};
    draw_arc(canvas, mark->at, mark->size, 4, -FULL_TURN / 4, FULL_TURN * mark->width, COLOR_TEXT);
    for (int i = 0; i < 3; i++) {
        float reach = mark->size + 20 * (float)(i + 1);
        Point at = {mark->at.x + way.x * reach, mark->at.y + way.y * reach};
        draw_sprite(canvas, SPRITE_ARROW, at, 34, -mark->angle,
                    color_fade(COLOR_TEXT, 1 - 0.25F * (float)i));
    }
}

/* On a phone, a lesson's goal would push the countdown onto the snake's head. */
static bool shows_goal(const ScreenContext *context) {
    return play_is_lesson(context->play) &&
           (context->play->solo->countdown <= 0 || !overlay_layout(context).compact);
}

static void show_beat(ScreenContext *context, MatchScreen *screen, uint32_t beat) {
    if (beat != screen->beat) {
        screen->beat = beat;
        ui_sound(context->ui, MENU_MOVE);
    }
    TextStyle style = {72, COLOR_ACCENT, ALIGN_CENTER, .bold = true, .outlined = true};
    HudLayout layout = overlay_layout(context);
    Point at = hud_banner_point(&layout);
    at.y = fmaxf(at.y, layout.middle.y + (shows_goal(context) ? 96 : 48));
    sketch_text(&context->ui->sketch, at, style, phrase("%u", beat).text);
}

static void show_countdown(ScreenContext *context, MatchScreen *screen) {
    Ui *ui = context->ui;
    const Scene *scene = context->play->scene;
    float left = context->play->solo->countdown / COUNTDOWN_BEAT_SECONDS;
    if (scene->own) {
        FieldOptions options = {.reduced_motion = context->profile->settings.reduced_motion};
        Lens lens = field_lens(ui->canvas, scene, options);
        Point head = lens_point(&lens, scene->own->points[0]);
        sketch_add(&ui->sketch,
                   (SketchMark){paint_aim, .at = head, .size = 38, .angle = scene->own->gaze,
                                .width = left / COUNTDOWN_BEATS});
    }
    show_beat(context, screen, min_u32((uint32_t)ceilf(left), COUNTDOWN_BEATS));
}

static Phrase praise_of(const SoloRun *run) {
    uint32_t rank = run->high_score_rank;
    if (run->day > 0) {
        return run->summary.score > run->day_best_before
                   ? phrase("Your best today!")
                   : phrase("Your best today: %u", run->day_best_before);
    }
    if (run->summary.score == 0 || rank < 1 || rank > HIGH_SCORES_MAX) {
        return (Phrase){""};
    }
    return rank == 1 ? phrase("New high score!") : phrase("High score number %u", rank);
}

static void show_end_of_run(ScreenContext *context) {
    Ui *ui = context->ui;
    const RunSummary run = context->play->solo->summary;
    Rect bar = overlay_bar(context, 2 * PAGE_BUTTON_WIDTH + UI_GAP);
    bool is_daily = context->play->solo->day > 0;
    Phrase praise = praise_of(context->play->solo);
    if (praise.text[0] != '\0') {
        TextStyle style = {TEXT_LARGE, COLOR_ACCENT, ALIGN_CENTER, .bold = true, .outlined = true};
        HudLayout layout = overlay_layout(context);
        Rect top = {layout.area.x, layout.buttons.y, layout.area.w, layout.buttons.h};
        cut_left(&top, layout.narrow ? 2 * top.h + UI_GAP : -UI_GAP);
        style.max_width = top.w;
        Point at = layout.compact ? rect_center(top) : (Point){rect_center(bar).x, bar.y - 30};
        sketch_text(&ui->sketch, at, style, praise.text);
    }
    if (ui_button(ui, cut_left(&bar, share_of(bar, 2)), "Back to menu") || page_wants_back(ui)) {
        match_screen_leave(context, false);
    } else if (ui_main_button(ui, bar, "Play again", NULL)) {
        match_screen_leave(context, false);
        if (is_daily) {
            match_screen_start_daily(context);
            return;
        }
        match_screen_start_solo(context,
                                &(SoloPlan){.mode = run.mode,
                                            .difficulty = run.difficulty,
                                            .bots = run.bots,
                                            .skill_choice = context->profile->settings.solo_skill});
    }
}

static void show_ballot(ScreenContext *context, const SceneBallot *ballot) {
    Ui *ui = context->ui;
    Rect bar = overlay_bar(context, 180 * (float)ballot->count);
    float width = share_of(bar, ballot->count);
    for (uint32_t i = 0; i < ballot->count; i++) {
        Rect place = cut_left(&bar, width);
        const char *label = mode_info(ballot->modes[i])->label;
        bool is_own = ballot->modes[i] == ballot->own;
        WidgetState state = ui_widget(ui, label, place, 0);
        ui_sketch_plate(ui, place, state, is_own ? COLOR_ACCENT : COLOR_RAISED);
        TextStyle style = style_aligned(style_strong(place.w - UI_GAP), ALIGN_CENTER);
        sketch_text(&ui->sketch, rect_center(place),
                    style_colored(style, is_own ? COLOR_INK : COLOR_TEXT),
                    ballot->votes[i] > 0 ? phrase("%s: %u", label, ballot->votes[i]).text : label);
        if (state.activated) {
            client_vote(context->play->link->client, ballot->modes[i]);
        }
    }
}

static void show_warm_up(ScreenContext *context, MatchScreen *screen, const SceneLobby *lobby) {
    Ui *ui = context->ui;
    if (lobby->phase == LOBBY_COUNTDOWN) {
        show_beat(context, screen, max_u32((uint32_t)ceilf(lobby->countdown_seconds), 1));
        return;
    }
    screen->beat = 0;
    const char *label = ui->intent.device == DEVICE_KEYBOARD  ? "Back to the lobby (Esc)"
                        : ui->intent.device == DEVICE_GAMEPAD ? "Back to the lobby (B)"
                                                              : "Back to the lobby";
    if (ui_button(ui, overlay_bar(context, 300), label) ||
        (!context->hud->show_log && page_wants_back(ui))) {
        stack_push(context->stack, &LOBBY_SCREEN);
    }
}

static bool has_company(const Scene *scene) {
    bool found = scene->lobby && scene->lobby->entrant_count > 1;
    for (uint32_t i = 0; i < scene->top_count; i++) {
        found |= !scene->top[i].is_own && !scene->top[i].player->is_bot;
    }
    return found;
}

/* Keys and sticks have a press of their own for each, so only a finger needs the buttons. */
static void show_emotes(ScreenContext *context, bool bar_is_free) {
    const Scene *scene = context->play->scene;
    overlay_emote_keys(context);
    bool is_over = scene->results.top_count > 0;
    if (context->ui->intent.device != DEVICE_TOUCH || !has_company(scene) ||
        context->hud->show_log || context->hud->show_stats || (is_over && !bar_is_free)) {
        return;
    }
    Rect row = overlay_layout(context).buttons;
    row.y = rect_bottom(row) + 6;
    overlay_emote_buttons(context,
                          is_over ? overlay_bar(context, overlay_emotes_width(row.h)) : row,
                          WIDGET_POINTER_ONLY);
}

static void show_watching(ScreenContext *context) {
    const Play *play = context->play;
    Rect bar = overlay_bar(context, 340);
    int32_t step = overlay_follow_buttons(context->ui, &bar) + ui_take_step(context->ui);
    if (step != 0) {
        client_watch_next(play->link->client, step);
    }
    if (play->scene->spectating && !play->scene->awaits_seat) {
        if (ui_main_button(context->ui, bar, "Join in", NULL)) {
            client_set_spectating(play->link->client, false);
        }
    } else if (play->online) {
        TextStyle style = {TEXT_BODY, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
        sketch_text(&context->ui->sketch, rect_center(bar), style, "Watch another snake");
    } else if (ui_button(context->ui, bar, "End the run")) {
        match_screen_leave(context, false);
    }
}

static void show_shortcuts(ScreenContext *context) {
    Ui *ui = context->ui;
    Sprite menu = context->play->solo ? SPRITE_PAUSE : SPRITE_MENU;
    overlay_log_and_stats(context);
    bool wants_menu = overlay_corner_button(context, CORNER_MENU, "Menu", menu) ||
                      ui->intent.action == ACTION_MENU;
    bool wants_chat = context->play->online &&
                      (overlay_corner_button(context, CORNER_CHAT, "Chat", SPRITE_CHAT) ||
                       ui->intent.action == ACTION_CHAT);
    if (wants_menu || page_wants_back(ui)) {
        stack_push(context->stack, &PAUSE_SCREEN);
    } else if (wants_chat) {
        stack_push(context->stack, &CHAT_SCREEN);
    }
}

static void update(ScreenContext *context, void *state) {
    MatchScreen *screen = state;
    const Play *play = context->play;
    if (!play->scene) {
        return;
    }
    if (play_is_lesson(play) && lesson_run_has_ended(&play->solo->lesson)) {
        stack_push(context->stack, &VERDICT_SCREEN);
        return;
    }
    if (play->solo && play->solo->countdown > 0) {
        show_countdown(context, screen);
    } else if (play->solo && play->solo->ready_seconds > 0) {
        show_get_ready(context, screen);
    }
    if (!play_is_lesson(play) && play->scene->results.top_count == 0) {
        skins_announce(context, &screen->news_seconds, overlay_layout(context).middle);
    }
    if (play_is_lesson(play)) {
        if (shows_goal(context)) {
            lesson_screen_show_goal(context);
        }
        hints_sketch(context, play->solo->lesson.def->text, 1);
    } else if (play->solo && play->solo->finished) {
        show_end_of_run(context);
    } else if (play->scene->ballot.count > 0) {
        show_ballot(context, &play->scene->ballot);
    } else if (scene_is_warm_up(play->scene)) {
        show_warm_up(context, screen, play->scene->lobby);
    } else if (play_is_onlooker(play)) {
        show_watching(context);
    } else if (!play->unattended && play->scene->results.top_count == 0) {
        hints_update(&screen->hints, context);
    }
    if (play->online) {
        show_emotes(context, play->scene->ballot.count == 0 && !play_is_onlooker(play));
    }
    /* One of those may have ended the match. */
    if (context->play->scene) {
        show_shortcuts(context);
    }
}

const Screen MATCH_SCREEN = {"Match", BEHIND_HUD, sizeof(MatchScreen), update, .enter = enter};

void match_screen_start_solo(ScreenContext *context, const SoloPlan *plan) {
    play_start_solo(context->play, plan);
    stack_push(context->stack, &MATCH_SCREEN);
}

void match_screen_start_daily(ScreenContext *context) {
    play_start_daily(context->play, daily_today());
    stack_push(context->stack, &MATCH_SCREEN);
}

void match_screen_resume(ScreenContext *context, Mode mode) {
    if (play_resume(context->play, mode)) {
        stack_push(context->stack, &MATCH_SCREEN);
    } else {
        message_show(context->stack, "Cannot continue", "The saved run could not be read.");
    }
}

void match_screen_join(ScreenContext *context, const JoinPlan *plan) {
    play_join(context->play, plan);
    stack_push(context->stack, &MATCH_SCREEN);
    stack_push(context->stack, &CONNECTING_SCREEN);
}

/* A lobby opens once the player has closed whatever else they were in, and a podium only for those
   who saw the series end. */
static void follow_lobby(ScreenContext *context, const SceneLobby *lobby) {
    OnlineMatch *online = context->play->online;
    LobbyPhase phase = lobby ? lobby->phase : LOBBY_PLAYING;
    if (phase != LOBBY_WAITING) {
        stack_pop_through(context->stack, &LOBBY_SCREEN);
        online->has_seen_series =
            lobby && (lobby->series_under_way || online->has_seen_series) && phase == LOBBY_PLAYING;
        online->has_shown_lobby = false;
    } else if (!online->has_shown_lobby && stack_top_is(context->stack, &MATCH_SCREEN)) {
        stack_push(context->stack, &LOBBY_SCREEN);
        if (online->has_seen_series && lobby->table_count > 0) {
            stack_push(context->stack, &SERIES_SCREEN);
        }
        online->has_shown_lobby = true;
        online->has_seen_series = false;
    }
}

static void keep_open_while(ScreenStack *stack, const Screen *screen, bool is_wanted) {
    if (!is_wanted) {
        stack_pop_through(stack, screen);
    } else if (!stack_find(stack, screen)) {
        stack_push(stack, screen);
    }
}

void match_screen_follow_server(ScreenContext *context) {
    const Play *play = context->play;
    stack_pop_through(context->stack, &CONNECTING_SCREEN);
    if (!play->online) {
        return;
    }
    /* The lobby, its podium and its questions were about a room that has gone. */
    uint64_t joins = client_counters(play->link->client).joins;
    if (joins != play->online->joins) {
        play->online->joins = joins;
        follow_lobby(context, NULL);
    }
    bool waits = client_state(play->link->client) == CLIENT_WAITING;
    keep_open_while(context->stack, &MOVING_SCREEN,
                    play->online->seconds_between_servers > UNSEEN_MOVE_SECONDS);
    keep_open_while(context->stack, &WAITING_SCREEN, waits);
    if (!waits && !play_is_between_servers(play)) {
        follow_lobby(context, play->scene->lobby);
    }
}

void match_screen_leave(ScreenContext *context, bool save) {
    play_leave_match(context->play, save);
    stack_pop_through(context->stack, &MATCH_SCREEN);
}

/* Nobody could know that the server which a hub would pick wants a password. */
static bool is_locked_out(const Play *play, JoinPlan *again) {
    const SeatFinder *finder = &play->link->finder;
    if (!play->online || !finder->site.is_hub || play->online->plan.password[0] != '\0' ||
        client_end(play->link->client).reason != RS__FAREWELL__REASON__WRONG_PASSWORD) {
        return false;
    }
    *again = play->online->plan;
    again->invite = finder->server;
    again->site = finder->site;
    ClientDestination to = client_destination(play->link->client);
    if (to.plan && to.party[0] != '\0') { /* the rest of its party is on the way there too */
        text_copy(again->party, sizeof again->party, to.party);
        again->opens_party = to.opens_party;
        again->series = *to.plan;
    }
    bool knew_already = again->needs_password;
    again->needs_password = true;
    return !knew_already;
}

void match_screen_fail(ScreenContext *context, const char *why) {
    bool had_joined = context->play->scene != NULL;
    JoinPlan again;
    bool asks_password = is_locked_out(context->play, &again);
    match_screen_leave(context, true);
    if (asks_password) {
        password_screen_show(context->stack, &again, "");
    } else {
        message_show(context->stack, had_joined ? "Disconnected" : "Could not join", why);
    }
}
