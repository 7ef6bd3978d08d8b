/* What lies over a match besides the HUD: the corner buttons, hints, and the bars for watching. */
#include "client/app/screens/page.h"

#define READY_AFTER_PAUSE_SECONDS 1.0F
#define LESSON_SHOWN_SECONDS 7.0F
#define LESSON_BETWEEN_SECONDS 1.0F
#define LESSON_FADE_SECONDS 0.3F
#define HUNGRY 0.75F
#define NEARBY 450.0F

/* Hints in play. Each appears when it first matters, and once in a player's life. */
typedef struct Lessons {
    bool showing;
    Lesson current;
    float seconds; /* since it appeared, or since the last one went */
    uint32_t steers_before;
} Lessons;

static const char *const TEXTS[LESSON_COUNT] = {
    [LESSON_HUNGER] = "Your hunger bar is draining. Run down a mouse to fill it.",
    [LESSON_COILING] = "Too fast to chase? Loop your body around it from a distance, then strike.",
    [LESSON_WAVES] = "Eat the quota to clear the wave. The edges are open, but mushrooms kill.",
    [LESSON_JELLY] = "Green jelly! Eat it before it fades to raise your combo.",
    [LESSON_TOADS] = "Leave the toads alone: they are toxic, and set your hunger back.",
    [LESSON_WEASELS] = "Weasels bite off tails. Face them, or lose them in tall grass.",
};

static Phrase steering_text(const ScreenContext *context) {
    const Bindings *bindings = &context->profile->settings.bindings;
    switch (context->ui->intent.device) {
    case DEVICE_GAMEPAD:
        return phrase("Point the stick where you want to go. Keep clear of walls and rivals.");
    case DEVICE_TOUCH:
        return phrase("Tap a spot, or drag anywhere to steer.");
    case DEVICE_MOUSE:
        return phrase("Click where you want to go, or hold the button to lead your snake.");
    case DEVICE_KEYBOARD:
        break;
    }
    return phrase("Steer with %s, or click where you want to go.",
                  phrase_steering_keys(bindings).text);
}

static bool sees_creature(const Scene *scene, CreatureKind kind, float least_swiftness) {
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        const SceneCreature *creature = &scene->creatures[i];
        if (creature->kind == kind && creature->swiftness >= least_swiftness &&
            point_norm(point_minus(creature->position, scene->camera)) < NEARBY) {
            return true;
        }
    }
    return false;
}

static bool sees_jelly(const Scene *scene) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        if (scene->props[i].kind == PROP_JELLY) {
            return true;
        }
    }
    return false;
}

/* A body has to reach well round a mouse's notice before a loop is of any use. */
static bool can_coil(const Scene *scene) {
    return scene->own->length > HALF_TURN * (float)fixed_round(scene->rules->mouse_awareness_max);
}

static bool matters(Lesson lesson, const Scene *scene) {
    switch (lesson) {
    case LESSON_HUNGER:
        return scene->hunger < HUNGRY;
    case LESSON_COILING:
        return can_coil(scene) && sees_creature(scene, CREATURE_MOUSE, 1);
    case LESSON_WAVES:
        return scene->round.wave > 0;
    case LESSON_JELLY:
        return sees_jelly(scene);
    case LESSON_TOADS:
        return sees_creature(scene, CREATURE_TOAD, 0);
    case LESSON_WEASELS:
        return sees_creature(scene, CREATURE_WEASEL, 0);
    default:
        return true;
    }
}

static void pick_next(Lessons *lessons, const ScreenContext *context) {
    for (Lesson lesson = 0; lesson < LESSON_COUNT; lesson++) {
        if (!context->profile->settings.learned[lesson] && matters(lesson, context->play->scene)) {
            *lessons = (Lessons){true, lesson, .steers_before = context->steers};
            return;
        }
    }
}

static void paint_hint(Canvas *canvas, const SketchMark *mark) {
    float before = canvas_set_opacity(canvas, mark->size);
    draw_rounded(canvas, mark->rect, 23, COLOR_TEXT);
    draw_paragraph(canvas, mark->at, mark->style, mark->text);
    canvas_set_opacity(canvas, before);
}

static void sketch_hint(ScreenContext *context, const char *text, float opacity) {
    Ui *ui = context->ui;
    HudLayout layout = overlay_layout(context);
    TextStyle style = style_aligned(style_strong(layout.bar.w - 40), ALIGN_CENTER);
    style.color = COLOR_INK;
    style.size = layout.compact ? 16 : TEXT_BODY;
    float height = text_paragraph_height(ui->canvas, style, text);
    bool wraps = height > text_line_height(style);
    Rect bubble =
        overlay_bar(context, wraps ? layout.bar.w : text_width(ui->canvas, style, text) + 48);
    bubble.h = fmaxf(bubble.h, height + 18);
    bubble.y = rect_bottom(layout.bar) - bubble.h;
    Point top = {rect_center(bubble).x, rect_center(bubble).y - height / 2};
    sketch_add(&ui->sketch, (SketchMark){paint_hint, bubble, top, .size = opacity, .style = style,
                                         .text = text});
}

static void lessons_update(Lessons *lessons, ScreenContext *context) {
    if (!context->play->scene->own) {
        return;
    }
    lessons->seconds += context->seconds;
    if (!lessons->showing) {
        if (lessons->seconds > LESSON_BETWEEN_SECONDS ||
            !context->profile->settings.learned[LESSON_STEERING]) {
            pick_next(lessons, context);
        }
        return;
    }
    bool is_steering = lessons->current == LESSON_STEERING;
    if (is_steering && context->steers == lessons->steers_before) {
        lessons->seconds = fminf(lessons->seconds, LESSON_SHOWN_SECONDS / 2);
    }
    float opacity = unit_clamp(fminf(lessons->seconds, LESSON_SHOWN_SECONDS - lessons->seconds) /
                               LESSON_FADE_SECONDS);
    sketch_hint(context, is_steering ? steering_text(context).text : TEXTS[lessons->current],
                opacity);
    if (lessons->seconds > LESSON_SHOWN_SECONDS) {
        context->profile->settings.learned[lessons->current] = true;
        *lessons = (Lessons){0};
    }
}

typedef struct MatchScreen {
    Lessons lessons;
    bool has_begun;
    uint32_t steers_when_held;
} MatchScreen;

static void enter(ScreenContext *context, void *state) {
    MatchScreen *screen = state;
    SoloRun *run = context->play->solo;
    screen->steers_when_held = context->steers;
    if (!screen->has_begun) {
        context->hud->show_log = false;
    } else if (run && !play_is_onlooker(context->play)) {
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

static void show_end_of_run(ScreenContext *context) {
    Ui *ui = context->ui;
    const RunSummary run = context->play->solo->summary;
    Rect bar = overlay_bar(context, 2 * PAGE_BUTTON_WIDTH + UI_GAP);
    uint32_t rank = context->play->solo->high_score_rank;
    if (run.score > 0 && rank >= 1 && rank <= HIGH_SCORES_MAX) {
        TextStyle style = {TEXT_LARGE, COLOR_ACCENT, ALIGN_CENTER, .bold = true, .outlined = true};
        Phrase praise =
            rank == 1 ? phrase("New high score!") : phrase("High score number %u", rank);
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
        match_screen_start_solo(context,
                                &(SoloPlan){.mode = run.mode,
                                            .difficulty = run.difficulty,
                                            .bots = run.bots,
                                            .skill_choice = context->profile->settings.solo_skill});
    }
}

static void show_watching(ScreenContext *context) {
    const Play *play = context->play;
    Rect bar = overlay_bar(context, 340);
    int32_t step = overlay_follow_buttons(context->ui, &bar) + ui_take_step(context->ui);
    if (step != 0) {
        client_watch_next(play->link->client, step);
    }
    if (play->scene->spectating) {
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
    if (play->solo && play->solo->ready_seconds > 0) {
        show_get_ready(context, screen);
    }
    if (play->solo && play->solo->finished) {
        show_end_of_run(context);
    } else if (play_is_onlooker(play)) {
        show_watching(context);
    } else if (!play->unattended) {
        lessons_update(&screen->lessons, context);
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

void match_screen_leave(ScreenContext *context, bool save) {
    play_leave_match(context->play, save);
    stack_pop_through(context->stack, &MATCH_SCREEN);
}
