/* A room that waits before it plays: its code, its people, the leader's plan, and the podium of the
   series that has just ended. */
#include <stdlib.h>

#include "base/text.h"
#include "client/app/draw/emotes.h"
#include "client/app/draw/results.h"
#include "client/app/screens/page.h"
#include "client/platform/platform.h"

#define PLAN_WIDTH 440.0F
#define TWO_COLUMNS_WIDTH_MIN 760.0F
#define ECHO_WAIT SECONDS(2)
#define SPEECH_SECONDS 30.0F

typedef struct LobbyScreen {
    SeriesPlan plan; /* the leader's own changes show before the server has repeated them */
    Microseconds edited_at;
    bool copied;
} LobbyScreen;

/* A browser knows the address by which the server can really be reached. */
bool lobby_screen_copy_link(const Play *play) {
    const SceneLobby *lobby = client_lobby(play->link->client);
    if (!lobby || lobby->code[0] == '\0') {
        return false;
    }
    char link[PARTY_LINK_SIZE];
    char *home = platform_home_link();
    if (home) {
        snprintf(link, sizeof link, "%splay?party=%s", home, lobby->code);
    }
    bool copied = platform_copy_text(home ? link : lobby->link);
    free(home);
    return copied;
}

static void show_code(ScreenContext *context, LobbyScreen *screen, const char *code, Rect row) {
    Ui *ui = context->ui;
    if (ui_copy_button(ui, cut_right(&row, 140), "Copy link", screen->copied)) {
        screen->copied = lobby_screen_copy_link(context->play);
    }
    sketch_rounded(&ui->sketch, row, UI_RADIUS, COLOR_NIGHT);
    sketch_text(&ui->sketch, left_of(row, 14), style_note(0), "Code");
    TextStyle style = style_colored(style_strong(row.w - 80), COLOR_ACCENT);
    style.size = 30;
    sketch_text(&ui->sketch, left_of(row, 68), style, phrase("%.3s %s", code, code + 3).text);
}

static void remove_player(ScreenContext *context) {
    client_remove_player(context->play->link->client, context->play->online->removed.id);
}

static void show_entrant(ScreenContext *context, const SceneLobby *lobby,
                         const SceneEntrant *entrant, Rect row) {
    Ui *ui = context->ui;
    const PlayerInfo *player = &entrant->player;
    Phrase removal = phrase("Remove %u", player->id);
    if (lobby->leader == lobby->own && player->id != lobby->own &&
        ui_icon_button(ui, cut_right(&row, row.h), (Icon){removal.text, .sprite = SPRITE_CROSS})) {
        context->play->online->removed = *player;
        question_ask(context->stack, (Question){"Remove them?", "Remove", "Keep", remove_player},
                     phrase(QUOTED " cannot come back to this party.", player->name).text);
    }
    bool shows_ready = entrant->ready && !entrant->spectating && !lobby->waits_for_operator;
    const char *state = entrant->spectating         ? "Watching"
                        : lobby->waits_for_operator ? ""
                        : entrant->ready            ? "Ready"
                                                    : "Not ready";
    sketch_rounded(&ui->sketch, row, UI_RADIUS,
                   color_fade(COLOR_NIGHT, player->id == lobby->own ? 0.9F : 0.45F));
    page_player(&ui->sketch, row, row.w - 126, player);
    if (player->id == lobby->leader) {
        sketch_sprite(&ui->sketch, SPRITE_CROWN, right_of(row, 108), 24, 0, COLOR_WHITE);
    }
    TextStyle style = style_aligned(style_note(0), ALIGN_RIGHT);
    style.bold = shows_ready;
    sketch_text(&ui->sketch, right_of(row, 14),
                style_colored(style, shows_ready ? COLOR_GOOD : COLOR_MUTED), state);
}

/* A server takes a name only from somebody who joins, so the player joins again. */
static void rejoin(ScreenContext *context) {
    const Play *play = context->play;
    JoinPlan plan = {play->link->finder.server, .spectate = play->scene->spectating,
                     .site = play->link->finder.site};
    memcpy(plan.password, play->online->plan.password, sizeof plan.password);
    memcpy(plan.party, play->scene->lobby->code, sizeof plan.party);
    match_screen_leave(context, false);
    match_screen_join(context, &plan);
}

static void update_name(ScreenContext *context, void *state) {
    char *name = state;
    Page page = page_begin(context, (PageDef){"Your name", .width = 560});
    bool entered = page_name_row(&page, name, WIDGET_TYPE_AT_ONCE | WIDGET_PREFERRED);
    page_back_button(context, &page);
    entered |= ui_main_button(context->ui, page_right_button(&page, 140), "Done", NULL);
    if (entered && name[0] == '\0') {
        stack_pop_through(context->stack, &NAME_SCREEN);
    } else if (entered) {
        text_copy(context->profile->settings.name, NAME_SIZE, name);
        rejoin(context);
    }
}

const Screen NAME_SCREEN = {.title = "Name", .state_size = NAME_SIZE, .update = update_name};

/* Whoever comes by a link has had no chance to pick a name. A leader with company is not asked,
   since joining again would cost them the lead. */
static bool offers_naming(const Profile *profile, const SceneLobby *lobby) {
    return profile->settings.name[0] == '\0' && !profile->name_for_now && lobby->code[0] != '\0' &&
           (lobby->leader != lobby->own || lobby->entrant_count == 1);
}

static void show_people(ScreenContext *context, LobbyScreen *screen, const SceneLobby *lobby,
                        Page *page) {
    const Play *play = context->play;
    if (lobby->code[0] != '\0') {
        show_code(context, screen, lobby->code, page_row(page));
    } else if (play->hosting && hosting_invite(play->hosting) &&
               ui_button(context->ui, page_row(page), "Invite friends")) {
        stack_push(context->stack, &INVITE_SCREEN);
    }
    for (uint32_t i = 0; i < lobby->entrant_count; i++) {
        show_entrant(context, lobby, &lobby->entrants[i], page_row(page));
    }
    if (offers_naming(context->profile, lobby) &&
        ui_button(context->ui, page_row(page), "Choose your name")) {
        stack_push(context->stack, &NAME_SCREEN);
    }
    if (lobby->players > ENTRANTS_MAX) {
        page_paragraph(page, style_note(0), phrase("%u play in all.", lobby->players).text);
    } else if (lobby->entrant_count == 1 && lobby->code[0] != '\0') {
        page_paragraph(
            page, style_note(0),
            "Send friends the link, or have them type the code under Play with friends.");
    }
}

static Phrase describe_bots(const SeriesPlan *plan) {
    uint32_t snakes = min_u32(plan->bots, mode_info(plan->mode)->seats_max);
    return snakes < 2 ? phrase("None") : phrase("Fill to %u", snakes);
}

static void edit_plan(ScreenContext *context, LobbyScreen *screen, Page *page) {
    Ui *ui = context->ui;
    SeriesPlan *plan = &screen->plan;
    uint32_t seats = min_u32(mode_info(plan->mode)->seats_max, SERIES_SNAKES_MAX);
    uint32_t others = max_u32(min_u32(plan->bots, seats), 1) - 1;
    uint32_t more_rounds = plan->rounds - 1;
    bool changed = ui_stepper(ui, page_row(page), "Mode", mode_info(plan->mode)->label, &plan->mode,
                              MODE_COUNT);
    changed |= ui_stepper(ui, page_row(page), "Difficulty", difficulty_label(plan->difficulty),
                          &plan->difficulty, DIFFICULTY_COUNT);
    if (ui_stepper(ui, page_row(page), "Bots", describe_bots(plan).text, &others, seats)) {
        plan->bots = others + 1;
        changed = true;
    }
    changed |= ui_stepper(ui, page_row(page), "Rounds", phrase("%u", plan->rounds).text,
                          &more_rounds, SERIES_ROUNDS_MAX);
    plan->rounds = more_rounds + 1;
    if (changed) {
        client_plan_series(context->play->link->client, plan);
        screen->edited_at = context->now;
    }
}

static void show_plan(ScreenContext *context, LobbyScreen *screen, const SceneLobby *lobby,
                      Page *page) {
    if (screen->edited_at == 0 || context->now - screen->edited_at > ECHO_WAIT) {
        screen->plan = lobby->plan;
    }
    const SeriesPlan *plan = &screen->plan;
    if (lobby->leader == lobby->own) {
        edit_plan(context, screen, page);
        return;
    }
    const ModeInfo *mode = mode_info(plan->mode);
    page_paragraph(page, style_strong(0),
                   phrase("%s  ·  %s  ·  %s", mode->label, difficulty_label(plan->difficulty),
                          phrase_count(plan->rounds, "round").text)
                       .text);
    page_paragraph(page, style_note(0), mode->blurb);
    if (plan->bots > 1) {
        page_paragraph(
            page, style_note(0),
            phrase("Bots fill up to %u snakes.", min_u32(plan->bots, mode->seats_max)).text);
    }
}

/* The card covers the feed, so the latest that was said stands on it. */
static void show_speech(ScreenContext *context, Page *page) {
    const Scene *scene = context->play->scene;
    for (uint32_t i = scene->feed_count; i-- > 0 && scene->feed[i].seconds_ago < SPEECH_SECONDS;) {
        const FeedLine *line = &scene->feed[i];
        bool is_server = line->type == FEED_OPERATOR;
        if ((is_server || line->type == FEED_CHAT || line->type == FEED_EMOTE) &&
            !feed_is_hidden(context->hud, line)) {
            char text[NAME_SIZE + CHAT_SIZE + 16];
            snprintf(text, sizeof text, QUOTED ": " QUOTED,
                     is_server ? "Server" : line->player.name,
                     line->type == FEED_EMOTE ? emote_look(line->emote)->words : line->text);
            page_paragraph(
                page, style_colored(style_note(0), is_server ? COLOR_ACCENT : COLOR_TEXT), text);
            return;
        }
    }
}

static void show_warm_up_and_chat(ScreenContext *context, Rect row) {
    Ui *ui = context->ui;
    if (ui_button(ui, cut_left(&row, share_of(row, 2)), "Warm up") || page_wants_back(ui)) {
        stack_pop(context->stack);
    } else if (ui_button(ui, row, "Chat") ||
               (ui->intent.action == ACTION_CHAT && ui->intent.command != MENU_COMMAND_ACCEPT)) {
        stack_push(context->stack, &CHAT_SCREEN);
    }
}

static void show_footer(ScreenContext *context, const SceneLobby *lobby, Page *page, bool is_low) {
    Ui *ui = context->ui;
    Client *client = context->play->link->client;
    bool leaves = ui_button(ui, page_left_button(page, is_low ? 110 : 140), "Leave");
    if (is_low) {
        show_warm_up_and_chat(context, page_left_button(page, 240));
    }
    Rect main = page_right_button(page, PAGE_BUTTON_WIDTH);
    bool leads = lobby->leader == lobby->own;
    bool is_alone = lobby->players <= 1;
    if (leads && !is_alone && ui_button(ui, page_right_button(page, 170), "Start now")) {
        client_start_series(client);
    }
    if (context->play->scene->spectating && !context->play->scene->awaits_seat) {
        if (ui_main_button(ui, main, "Join in", NULL)) {
            client_set_spectating(client, false);
        }
    } else if (lobby->waits_for_operator) {
        if (ui_main_button(ui, main, "Practise", NULL)) {
            stack_pop(context->stack);
        }
    } else if (ui_main_button(ui, main,
                              lobby->is_ready     ? "Not ready"
                              : leads && is_alone ? "Start alone"
                                                  : "Ready",
                              NULL)) {
        client_set_ready(client, !lobby->is_ready);
    }
    if (leaves) {
        match_screen_leave(context, false);
    }
}

static void update(ScreenContext *context, void *state) {
    LobbyScreen *screen = state;
    const SceneLobby *lobby = context->play->scene->lobby;
    Phrase note = lobby->waits_for_operator
                      ? phrase("The operator starts the round")
                      : phrase("%u of %u ready", lobby->ready, lobby->players);
    Page page = page_begin(context, (PageDef){lobby->code[0] != '\0' ? "Your party" : "Lobby",
                                              PAGE_WIDTH + 200, .note = note.text});
    bool has_columns = page.body.w >= TWO_COLUMNS_WIDTH_MIN;
    Rect right =
        has_columns ? cut_right(&page.body, fminf(PLAN_WIDTH, page.body.w / 2)) : (Rect){0};
    page.body.w -= has_columns ? UI_GAP : 0;

    /* On a phone on its side the plan fills its column, and what follows it would be out of sight.
     */
    bool is_low = has_columns && context->ui->safe.h < PAGE_LOW_SCREEN;

    /* There is room for a few more, so that no button moves when a friend comes. */
    float bottom = page.body.y + (has_columns && !is_low ? 6 * (UI_ROW + UI_GAP) : 0);
    show_people(context, screen, lobby, &page);
    if (is_low) {
        show_speech(context, &page);
    }
    bottom = fmaxf(bottom, page.body.y);
    page.body = has_columns ? right : page.body;
    show_plan(context, screen, lobby, &page);
    if (!is_low) {
        show_warm_up_and_chat(context, page_row(&page));
        show_speech(context, &page);
    }
    page.body.y = fmaxf(page.body.y, bottom);
    overlay_emote_keys(context);
    show_footer(context, lobby, &page, is_low);
}

const Screen LOBBY_SCREEN = {.title = "Lobby", .state_size = sizeof(LobbyScreen), .update = update};

static void paint_podium(Canvas *canvas, const SketchMark *mark) {
    podium_draw(canvas, mark->rect, mark->data);
}

static void enter_series(ScreenContext *context, void *podium) {
    *(PodiumCard *)podium = results_series_podium(context->play->scene->lobby);
}

static void update_series(ScreenContext *context, void *state) {
    PodiumCard *podium = state;
    Ui *ui = context->ui;
    HudLayout layout = overlay_layout(context);
    Rect room = layout.area;
    room.h -= layout.bar.h + UI_GAP;
    podium->seconds = context->animation_seconds;
    sketch_rect(&ui->sketch, ui->bounds, color_fade(COLOR_NIGHT, 0.45F));
    sketch_add(&ui->sketch, (SketchMark){paint_podium, .rect = room, .data = podium});
    Rect bar = overlay_bar(context, 2 * PAGE_BUTTON_WIDTH + UI_GAP);
    if (ui_button(ui, cut_left(&bar, share_of(bar, 2)), "To the lobby") || page_wants_back(ui)) {
        stack_pop(context->stack);
    } else if (ui_main_button(ui, bar, "Rematch", NULL)) {
        client_set_ready(context->play->link->client, true);
        stack_pop(context->stack);
    }
}

const Screen SERIES_SCREEN = {.title = "Podium",
                              .state_size = sizeof(PodiumCard),
                              .update = update_series,
                              .enter = enter_series};
