#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/field.h"
#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"
#include "client/app/store/saves.h"
#include "client/platform/platform.h"

#define COLUMN_WIDTH 400.0F
#define PLAY_HEIGHT 80.0F
#define OFFER_HEIGHT 62.0F
#define LOGO_HEIGHT 190.0F

typedef struct Title {
    bool has_save;
    RunSummary saved; /* the latest */
    float news_seconds;
    Communities communities;
} Title;

static void enter(ScreenContext *context, void *state) {
    Title *title = state;
    *title = (Title){0};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Save save = save_read(context->notices, mode);
        if (save.bytes && save.summary.time >= title->saved.time) {
            *title = (Title){true, .saved = save.summary};
        }
        free(save.bytes);
    }
    communities_load(context->notices, &title->communities);
}

JoinPlan home_plan(void) {
    const ListedServer *home = platform_home();
    return platform_home_hub() ? plan_of_hub(platform_home_hub())
                               : (JoinPlan){home->invite, .needs_password = home->has_password};
}

static void play_online(ScreenContext *context, const Communities *communities) {
    if (communities->count == 0) {
        stack_push(context->stack, &ADD_COMMUNITY_SCREEN);
    } else {
        JoinPlan plan = plan_of_hub(communities->items[0].url);
        match_screen_join(context, &plan);
    }
}

static void play_at_home(ScreenContext *context) {
    JoinPlan plan = home_plan();
    if (plan.needs_password) {
        password_screen_show(context->stack, &plan, platform_home()->name);
    } else {
        match_screen_join(context, &plan);
    }
}

static void browse_home(ScreenStack *stack) {
    JoinPlan plan = home_plan();
    if (plan.site.is_hub) {
        Community community;
        memcpy(community.url, plan.site.url, sizeof community.url);
        memcpy(community.name, platform_home()->name, sizeof community.name);
        community_screen_show(stack, &community);
    } else {
        rooms_screen_show(stack, &plan, platform_home()->name);
    }
}

static void show_play(ScreenContext *context, const Title *title, Rect *column) {
    const PlayerSettings *settings = &context->profile->settings;
    SoloPlan plan = {.mode = settings->solo_mode,
                     .skill_choice = settings->solo_skill,
                     .difficulty = settings->solo_difficulty,
                     .bots = settings->solo_bots[settings->solo_mode]};
    Phrase company = plan.bots > 0 ? phrase_count(plan.bots, "bot") : phrase("Alone");
    Phrase detail = phrase("%s  ·  %s  ·  %s", mode_info(plan.mode)->label,
                           difficulty_label(plan.difficulty), company.text);
    const ListedServer *home = platform_home();
    if (home) {
        detail = home->name[0] != '\0' ? phrase("Online at " QUOTED, home->name) : phrase("Online");
    }
    bool plays = ui_main_button(context->ui, cut_top(column, PLAY_HEIGHT), "Play", detail.text);
    if (plays && home) {
        play_at_home(context);
    } else if (plays) {
        match_screen_start_solo(context, &plan);
    }
    if (title->has_save) {
        Phrase label = phrase("Continue %s  ·  Score %u", mode_info(title->saved.mode)->label,
                              title->saved.score);
        if (ui_button(context->ui, cut_top(column, UI_ROW), label.text)) {
            match_screen_resume(context, title->saved.mode);
        }
    }
    Rect row = cut_top(column, UI_ROW);
    if (!home && ui_button(context->ui, cut_left(&row, share_of(row, 2)), "Play online")) {
        play_online(context, &title->communities);
    }
    if (ui_button(context->ui, row, "Play with friends")) {
        stack_push(context->stack, &FRIENDS_SCREEN);
    }
}

/* A button with a second line. */
static bool show_challenge(Ui *ui, Rect rect, const char *label, const char *detail,
                           bool is_suggested) {
    WidgetState state = ui_widget(ui, label, rect, 0);
    ui_sketch_plate(ui, rect, state, COLOR_RAISED);
    if (is_suggested) {
        sketch_outline(&ui->sketch, rect, UI_RADIUS, 2, COLOR_ACCENT);
    }
    Point at = rect_center(rect);
    TextStyle note = style_aligned(style_note(rect.w - UI_GAP), ALIGN_CENTER);
    note.shrinks = true;
    sketch_text(&ui->sketch, (Point){at.x, at.y - 11},
                style_aligned(style_strong(rect.w - UI_GAP), ALIGN_CENTER), label);
    sketch_text(&ui->sketch, (Point){at.x, at.y + 13},
                style_colored(note, is_suggested ? COLOR_ACCENT : COLOR_MUTED), detail);
    return state.activated;
}

/* Whoever has no medal yet is taken straight to the first lesson. */
static void show_challenges(ScreenContext *context, Rect row) {
    const Achievements *achievements = &context->profile->achievements;
    uint32_t medals = achievements_medals(achievements, MEDAL_BRONZE);
    Phrase detail = medals == 0 ? phrase("New? Start here") : phrase_count(medals, "medal");
    if (show_challenge(context->ui, cut_left(&row, share_of(row, 2)), "Lessons", detail.text,
                       medals == 0)) {
        stack_push(context->stack, &LESSONS_SCREEN);
        if (medals == 0) {
            lesson_screen_start(context, 0);
        }
    }
    detail = achievements->daily_day == daily_today()
                 ? phrase("Best today: %u", achievements->daily_score)
             : achievements->daily_best > 0 ? phrase("Record: %u", achievements->daily_best)
                                            : phrase("New every day");
    if (show_challenge(context->ui, row, "Daily run", detail.text, false)) {
        match_screen_start_daily(context);
    }
}

static void show_menu(ScreenContext *context, Rect *column) {
    const struct {
        const char *label;
        const Screen *screen; /* NULL if it is not offered */
    } items[] = {
        {"Solo", &SOLO_SCREEN},
        {"Join a game", &JOIN_SCREEN},
        {"Host a game", context->play->hosting ? &HOST_SCREEN : NULL},
        {"Replays", &REPLAYS_SCREEN},
        {"Settings", &SETTINGS_SCREEN},
        {"Help", &HELP_SCREEN},
    };
    Rect row = {0};
    for (size_t i = 0, shown = 0; i < COUNT_OF(items); i++) {
        if (!items[i].screen) {
            continue;
        }
        row = shown++ % 2 == 0 ? cut_top(column, UI_ROW) : row;
        bool is_alone = shown % 2 == 1 && i + 1 == COUNT_OF(items);
        if (!ui_button(context->ui, cut_left(&row, share_of(*column, is_alone ? 1 : 2)),
                       items[i].label)) {
            continue;
        }
        if (items[i].screen == &JOIN_SCREEN && platform_home()) {
            browse_home(context->stack);
        } else {
            stack_push(context->stack, items[i].screen);
        }
    }
}

static void paint_swatch(Canvas *canvas, const SketchMark *mark) {
    draw_skin_swatch(canvas, mark->at, 20, mark->which);
}

static void show_last_row(ScreenContext *context, Rect row) {
    Ui *ui = context->ui;
    char name[NAME_SIZE];
    uint32_t skin = profile_client_def(context->profile, name).skin;
    Rect words = cut_left(&row, platform_offers().quit ? row.w - 110 : row.w);
    WidgetState state = ui_widget(ui, "Playing as", words, 0);
    ui_sketch_plate(ui, words, state, color_fade(COLOR_RAISED, 0.6F));
    sketch_add(&ui->sketch, (SketchMark){paint_swatch, .at = right_of(words, 40),
                                         .which = skin > 0 ? skin - 1 : 0});
    Point at = left_of(words, 14);
    sketch_text(&ui->sketch, (Point){at.x, at.y - 12}, style_note(0), "Playing as");
    sketch_text(&ui->sketch, (Point){at.x, at.y + 10}, style_strong(words.w - 90),
                phrase(QUOTED, name).text);
    if (state.activated) {
        stack_push(context->stack, &SKINS_SCREEN);
    }
    if (platform_offers().quit && ui_button(context->ui, row, "Quit")) {
        *context->quitting = true;
    }
}

/* Darkens a part of the field, with a soft edge. */
static void paint_shade(Canvas *canvas, const SketchMark *mark) {
    draw_shadow(canvas, mark->rect, 70, color_fade(COLOR_NIGHT, 0.86F));
}

typedef struct TitleLayout {
    Rect logo, menu, shade;
    float snake_x; /* the followed snake belongs where the menu is not */
} TitleLayout;

/* The logo stands over the menu on the left, at the top of a narrow screen, or beside it on a low
   one. */
static TitleLayout lay_out(const Ui *ui, float menu_height) {
    const float beyond = 140;
    Rect all = rect_inset(ui->bounds, -beyond);
    Rect room = rect_inset(ui->safe, 16);
    float width = fminf(COLUMN_WIDTH, room.w);
    float height = fminf(menu_height, room.h);
    if (room.h < menu_height + LOGO_HEIGHT && room.w > room.h) {
        Rect side = cut_right(&room, fminf(width, room.w / 2));
        return (TitleLayout){rect_around(rect_center(room), fminf(width, room.w - 60), LOGO_HEIGHT),
                             rect_around(rect_center(side), side.w, height),
                             {side.x - 70, all.y, all.w, all.h},
                             rect_center(room).x};
    }
    if (room.w < 2 * COLUMN_WIDTH) {
        height = fminf(height, room.h - LOGO_HEIGHT);
        Rect menu = {rect_center(room).x - width / 2, rect_bottom(room) - height, width, height};
        float logo_y = room.y + fminf((menu.y - room.y) / 2, LOGO_HEIGHT);
        return (TitleLayout){
            rect_around((Point){rect_center(room).x, logo_y}, width - 40, LOGO_HEIGHT),
            menu,
            {all.x, menu.y - 50, all.w, all.h},
            ui->bounds.w / 2};
    }
    Rect column = {room.x + 44, rect_center(room).y - (LOGO_HEIGHT + height) / 2 - 13, width,
                   LOGO_HEIGHT + height};
    Rect logo = cut_top(&column, LOGO_HEIGHT - UI_GAP);
    float edge = rect_right(column) + 80;
    return (TitleLayout){
        logo, column, {all.x, all.y, edge - all.x, all.h}, (edge + ui->bounds.w) / 2};
}

static void update(ScreenContext *context, void *state) {
    Title *title = state;
    Ui *ui = context->ui;
    PageMemory *memory = context->page;
    TitleLayout layout = lay_out(ui, memory->body_height);
    context->play->backdrop_shift = (layout.snake_x - ui->bounds.w / 2) /
                                    viewport_fit((Point){ui->bounds.w, ui->bounds.h}).scale;
    sketch_rect(&ui->sketch, ui->bounds,
                color_fade(COLOR_NIGHT, layout.logo.x == layout.menu.x ? 0 : 0.35F));
    sketch_add(&ui->sketch, (SketchMark){paint_shade, .rect = layout.shade});
    sketch_logo(&ui->sketch, rect_center(layout.logo), layout.logo.w + 40,
                context->animation_seconds);

    Rect column = ui_scroll_begin(ui, &memory->list, layout.menu, memory->body_height);
    float top = column.y;
    show_play(context, title, &column);
    show_challenges(context, cut_top(&column, OFFER_HEIGHT));
    cut_top(&column, 4);
    show_menu(context, &column);
    show_last_row(context, cut_top(&column, UI_ROW));
    memory->body_height = column.y - UI_GAP - top;
    ui_list_end(ui, &memory->list);
    skins_announce(context, &title->news_seconds, rect_inset(ui->safe, 12));
}

const Screen TITLE_SCREEN = {.state_size = sizeof(Title), .update = update, .enter = enter};
