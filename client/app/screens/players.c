/* Muting. The list is taken when the screen opens, so that no row moves under a finger. */
#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"
#include "proto/control/words.h"

enum { LISTED_MAX = 128 };

typedef struct Players {
    PlayerInfo items[LISTED_MAX];
    uint32_t count;
    List list;
} Players;

static void add(Players *players, const PlayerInfo *player, PlayerId own) {
    if (player->is_bot || player->id == own || player->name[0] == '\0') {
        return;
    }
    for (uint32_t i = 0; i < players->count; i++) {
        if (words_names_clash(players->items[i].name, player->name)) {
            return;
        }
    }
    if (players->count < LISTED_MAX) {
        players->items[players->count++] = *player;
    }
}

/* Whoever spoke last comes first. */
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
}

static void paint_swatch(Canvas *canvas, const SketchMark *mark) {
    draw_skin_swatch(canvas, mark->at, 18, mark->which);
}

static void sketch_player(Sketch *sketch, Rect row, const PlayerInfo *player, bool muted) {
    sketch_add(sketch, (SketchMark){paint_swatch, .at = left_of(row, 36), .which = player->skin});
    TextStyle name = style_body(row.w - 196);
    name.quoted = true;
    sketch_text(sketch, left_of(row, 72), name, player->name);
    TextStyle style = style_aligned(style_strong(0), ALIGN_RIGHT);
    Color color = muted ? COLOR_WARNING : COLOR_MUTED;
    sketch_text(sketch, right_of(row, 54), style_colored(style, color), muted ? "Muted" : "Mute");
    sketch_sprite(sketch, muted ? SPRITE_MUTE : SPRITE_CHAT, right_of(row, 30), 24, 0, color);
}

static void update(ScreenContext *context, void *state) {
    Players *players = state;
    Ui *ui = context->ui;
    Mutes *mutes = &context->play->online->mutes;
    Page page =
        page_begin(context, (PageDef){"Mute players", 640, 560, .has_list = true,
                                      .note = "Hides their chat from you. They are not told."});
    if (players->count == 0) {
        ui_placeholder(ui, page.body, "Nobody else is here to mute.");
    }
    ui_list_begin(ui, &players->list, page.body, players->count, UI_ROW);
    for (uint32_t i = 0; i < players->count; i++) {
        const PlayerInfo *player = &players->items[i];
        Rect row = ui_list_row(ui, &players->list, i);
        bool muted = mutes_has(mutes, player);
        if (ui_list_item(ui, &players->list, row, player->name)) {
            mutes_set(mutes, player, !muted);
        }
        if (ui_list_shows(&players->list, row)) {
            sketch_player(&ui->sketch, row, player, muted);
        }
    }
    ui_list_end(ui, &players->list);
    page_back_button(context, &page);
}

const Screen PLAYERS_SCREEN = {
    .title = "Mute players", .state_size = sizeof(Players), .update = update, .enter = enter};
