/* The room's people: muting them for oneself, and for a moderator what holds for everybody. Rows
   are only ever added, so that none moves under a finger. */
#include <string.h>

#include "client/app/screens/page.h"
#include "client/app/ui/list.h"
#include "proto/control/words.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

typedef struct Players {
    PlayerInfo items[NEIGHBOURS_MAX];
    uint32_t count;
    List list;
} Players;

/* A server that has restarted gives the old ids to other people, so the name must fit too. */
static bool is_same(const Rs__Player *named, const PlayerInfo *player) {
    return named && named->id == player->id && strcmp(named->name, player->name) == 0;
}

/* What the server last said of somebody, or NULL if they have left or it does not say. */
static const Rs__Neighbour *find_neighbour(const Client *client, const PlayerInfo *player) {
    const Rs__People *people = client_people(client);
    for (size_t i = 0; people && i < people->n_people; i++) {
        if (is_same(people->people[i]->player, player)) {
            return people->people[i];
        }
    }
    return NULL;
}

typedef struct Moderation {
    PlayerInfo player;
    bool is_muted;
} Moderation;

static void offer(ScreenContext *context, const Moderation *moderation, Rect place,
                  const char *label, Rs__Moderate__Act act, uint32_t seconds) {
    if (ui_button(context->ui, place, label)) {
        client_moderate(context->play->link->client, act, moderation->player.id, seconds);
        stack_pop_through(context->stack, &PAUSE_SCREEN);
    }
}

static void update_moderation(ScreenContext *context, void *state) {
    const Moderation *moderation = state;
    if (!find_neighbour(context->play->link->client, &moderation->player)) {
        stack_pop(context->stack);
        return;
    }
    Page page = page_begin(context, (PageDef){"Moderate", 520, .note = "Each act is logged"});
    page_player(&context->ui->sketch, cut_top(&page.body, 36), page.body.w, &moderation->player);
    Rect row = page_row(&page);
    if (moderation->is_muted) {
        offer(context, moderation, row, "Unmute", RS__MODERATE__ACT__UNMUTE, 0);
    } else {
        offer(context, moderation, cut_left(&row, share_of(row, 2)), "Mute for an hour",
              RS__MODERATE__ACT__MUTE, HOUR);
        offer(context, moderation, row, "Mute for a day", RS__MODERATE__ACT__MUTE, DAY);
    }
    offer(context, moderation, page_row(&page), "Kick", RS__MODERATE__ACT__KICK, 0);
    row = page_row(&page);
    offer(context, moderation, cut_left(&row, share_of(row, 2)), "Ban for a day",
          RS__MODERATE__ACT__BAN, DAY);
    offer(context, moderation, row, "Ban for good", RS__MODERATE__ACT__BAN, 0);
    page_back_button(context, &page);
}

static const Screen MODERATION_SCREEN = {
    .title = "Moderate", .state_size = sizeof(Moderation), .update = update_moderation};

/* Gives the row that has the name, or NULL if they get none. */
static PlayerInfo *add(Players *players, const PlayerInfo *player, PlayerId own) {
    if ((player->is_bot && !player->is_guest_bot) || player->id == own || player->name[0] == '\0') {
        return NULL;
    }
    for (uint32_t i = 0; i < players->count; i++) {
        if (words_names_clash(players->items[i].name, player->name)) {
            return &players->items[i];
        }
    }
    if (players->count == NEIGHBOURS_MAX) {
        return NULL;
    }
    players->items[players->count] = *player;
    return &players->items[players->count++];
}

/* Whoever spoke last comes first. A server of release 1.0 gives no list, so the scene does. */
static void enter(ScreenContext *context, void *state) {
    Players *players = state;
    const Mutes *mutes = &context->play->online->mutes;
    const Scene *scene = context->play->scene;
    const Snapshot *snapshot = client_newest_snapshot(context->play->link->client);
    PlayerId own = snapshot ? snapshot->view.self.player : 0;
    for (uint32_t i = scene ? scene->feed_count : 0; i-- > 0;) {
        if (scene->feed[i].type == FEED_CHAT) {
            add(players, &scene->feed[i].player, own);
        }
    }
    for (uint32_t i = 0; i < mutes->count; i++) {
        add(players, &mutes->players[i], own);
    }
    for (uint32_t i = 0; scene && i < scene->top_count; i++) {
        add(players, scene->top[i].player, own);
    }
    client_ask_people(context->play->link->client);
}

/* Somebody who came back has a new id, which takes the place of the old. */
static void add_from_server(Players *players, const Rs__People *people) {
    for (size_t i = 0; people && i < people->n_people && i < NEIGHBOURS_MAX; i++) {
        const Rs__Player *named = people->people[i]->player;
        uint32_t known = 0;
        while (named && known < players->count && !is_same(named, &players->items[known])) {
            known++;
        }
        if (named && known == players->count) {
            PlayerInfo player = control_to_player(named);
            PlayerInfo *row = add(players, &player, 0);
            if (row) {
                *row = player;
            }
        }
    }
}

static void show_player(ScreenContext *context, Players *players, const PlayerInfo *player,
                        Rect row) {
    Ui *ui = context->ui;
    const Client *client = context->play->link->client;
    Mutes *mutes = &context->play->online->mutes;
    const Rs__Neighbour *neighbour = find_neighbour(client, player);
    bool is_moderator = neighbour && neighbour->is_moderator;
    bool may_moderate = neighbour && client_people(client)->you_moderate && !is_moderator;
    Rect button = may_moderate ? cut_right(&row, row.h) : (Rect){0};
    bool muted = mutes_has(mutes, player);
    if (ui_list_item(ui, &players->list, row, player->name)) {
        mutes_set(mutes, player, !muted);
    }
    if (may_moderate &&
        ui_icon_button(ui, button, (Icon){"Moderate", SPRITE_ALERT, .lit = neighbour->is_muted})) {
        *(Moderation *)stack_push(context->stack, &MODERATION_SCREEN) =
            (Moderation){*player, neighbour->is_muted != 0};
    }
    if (!ui_list_shows(&players->list, row)) {
        return;
    }
    page_player(&ui->sketch, row, row.w - (is_moderator ? 154 : 124), player);
    if (is_moderator) {
        sketch_sprite(&ui->sketch, SPRITE_STAR, right_of(row, 138), 22, 0, COLOR_ACCENT);
    }
    TextStyle style = style_aligned(style_strong(0), ALIGN_RIGHT);
    Color color = muted ? COLOR_WARNING : COLOR_MUTED;
    sketch_text(&ui->sketch, right_of(row, 54), style_colored(style, color),
                muted ? "Muted" : "Mute");
    sketch_sprite(&ui->sketch, muted ? SPRITE_MUTE : SPRITE_CHAT, right_of(row, 30), 24, 0, color);
}

static void update(ScreenContext *context, void *state) {
    Players *players = state;
    Ui *ui = context->ui;
    const Rs__People *people = client_people(context->play->link->client);
    add_from_server(players, people);
    const char *note = people && people->you_moderate
                           ? "You moderate here. Mute hides chat from you alone."
                           : "Mute hides their chat from you. A star marks a moderator.";
    Page page = page_begin(context, (PageDef){"Players", 640, 560, .has_list = true, .note = note});
    if (players->count == 0) {
        ui_placeholder(ui, page.body, "Nobody else is here.");
    }
    ui_list_begin(ui, &players->list, page.body, players->count, UI_ROW);
    for (uint32_t i = 0; i < players->count; i++) {
        show_player(context, players, &players->items[i], ui_list_row(ui, &players->list, i));
    }
    ui_list_end(ui, &players->list);
    page_back_button(context, &page);
}

const Screen PLAYERS_SCREEN = {
    .title = "Players", .state_size = sizeof(Players), .update = update, .enter = enter};
