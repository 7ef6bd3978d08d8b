/* The controls under a replay. They are the time line, and a row or two of buttons. */
#include "client/app/screens/page.h"

#define SEEK_STEP_SECONDS 5.0F

static void stop_watching(ScreenContext *context) {
    play_stop_watching(context->play);
    stack_pop_through(context->stack, &REPLAY_SCREEN);
}

/* Those of the followed player: pens as rings over the bar, and deaths as skulls under it. */
static void sketch_moments(Sketch *sketch, Rect bar, const PlaybackStatus *status,
                           PlayerId player) {
    float last_x[] = {[MOMENT_DEATH] = -INFINITY, [MOMENT_PEN] = -INFINITY};
    for (uint32_t i = 0; i < status->moment_count && status->duration > 0; i++) {
        const Moment *moment = &status->moments[i];
        float x = bar.x + bar.w * moment->seconds / status->duration;
        if (moment->player != player || moment->seconds > status->duration ||
            x < last_x[moment->kind] + 3) {
            continue;
        }
        last_x[moment->kind] = x;
        float y = rect_center(bar).y;
        if (moment->kind == MOMENT_PEN) {
            sketch_outline(sketch, rect_around((Point){x, y - 14}, 12, 12), 6, 2.5F, COLOR_ACCENT);
        } else {
            sketch_sprite(sketch, SPRITE_SKULL, (Point){x, y + 14}, 16, 0, COLOR_WARNING);
        }
    }
}

static void show_time_line(Ui *ui, Playback *playback, const Scene *scene, Rect row) {
    PlaybackStatus status = playback_status(playback);
    WidgetState state = ui_widget(ui, "Time line", row, WIDGET_QUIET);
    ui_sketch_plate(ui, row, state, COLOR_RAISED);
    TextStyle style = style_aligned(style_colored(style_note(0), COLOR_TEXT), ALIGN_CENTER);
    sketch_text(&ui->sketch, rect_center(cut_left(&row, 64)), style,
                phrase_clock((uint32_t)status.seconds).text);
    sketch_text(&ui->sketch, rect_center(cut_right(&row, 64)), style,
                phrase_clock((uint32_t)status.duration).text);

    if (scene && scene->watched) {
        sketch_moments(&ui->sketch, row, &status, scene->watched->id);
    }
    float share = status.duration > 0 ? status.seconds / status.duration : 0;
    int32_t step = state.focused ? ui_take_step(ui) : 0;
    if (ui_track(ui, row, state, &share) && ui->intent.pointer != POINTER_STILL) {
        playback_seek(playback, share * status.duration);
    } else if (step != 0) {
        playback_seek(playback, status.seconds + (float)step * SEEK_STEP_SECONDS);
    }
}

static void play_or_pause(Playback *playback) {
    PlaybackStatus status = playback_status(playback);
    if (status.at_end) {
        playback_seek(playback, 0);
    }
    playback_set_paused(playback, !status.paused && !status.at_end);
}

/* Two arrows with words between them. Returns -1 or 1 if one was pressed. */
static int32_t show_arrows(Ui *ui, Rect box, const char *less, const char *words,
                           const char *more) {
    Icon left = {.name = less, .sprite = SPRITE_ARROW, .angle = HALF_TURN};
    Icon right = {.name = more, .sprite = SPRITE_ARROW};
    bool back = ui_icon_button(ui, cut_left(&box, box.h), left);
    bool on = ui_icon_button(ui, cut_right(&box, box.h), right);
    sketch_text(&ui->sketch, rect_center(box), style_aligned(style_strong(box.w), ALIGN_CENTER),
                words);
    return (int32_t)on - (int32_t)back;
}

static void show_buttons(ScreenContext *context, Playback *playback, Rect area) {
    Ui *ui = context->ui;
    bool narrow = overlay_layout(context).narrow;
    Rect row = cut_top(&area, overlay_layout(context).bar.h);
    PlaybackStatus status = playback_status(playback);
    Icon icon = {"Play or pause", status.paused || status.at_end ? SPRITE_PLAY : SPRITE_PAUSE,
                 .lit = true, .flags = WIDGET_PREFERRED};
    bool toggles = ui_icon_button(ui, cut_left(&row, 70), icon);
    cut_left(&row, UI_GAP);
    float speed = status.speed;
    Phrase speed_words = speed < 1 ? phrase("1/%.0f×", 1 / speed) : phrase("%.0f×", speed);
    int32_t faster =
        show_arrows(ui, cut_left(&row, narrow ? row.w : 170), "Slower", speed_words.text, "Faster");
    if (faster != 0) {
        playback_set_speed(playback, faster > 0 ? speed * 2 : speed / 2);
    }
    cut_left(&row, UI_GAP);
    row = narrow ? area : row;
    Rect leave = cut_right(&row, narrow ? 80 : 110);
    cut_right(&row, narrow ? 0 : UI_GAP);
    const char *followed = context->play->scene && context->play->scene->watched
                               ? context->play->scene->watched->name
                               : "";
    int32_t step = show_arrows(ui, row, "Previous snake", followed, "Next snake");
    if (step != 0) {
        playback_follow_next(playback, step);
    }
    if (ui_button(ui, leave, "Leave")) {
        stop_watching(context);
    } else if (toggles || ui->intent.action == ACTION_MENU) {
        play_or_pause(playback);
    }
}

static void update(ScreenContext *context, void *state) {
    bool *has_told_problem = state;
    Playback *playback = context->play->replay;
    const char *problem = playback_status(playback).problem;
    if (problem && !*has_told_problem) {
        Error notice;
        error_set(&notice, "%s", problem);
        notices_add(context->notices, &notice);
        *has_told_problem = true;
    }
    overlay_log_and_stats(context);
    HudLayout layout = overlay_layout(context);
    sketch_rounded(&context->ui->sketch, layout.replay, UI_RADIUS + 6,
                   color_fade(COLOR_NIGHT, 0.8F));
    Rect area = rect_inset(layout.replay, UI_GAP);
    show_time_line(context->ui, playback, context->play->scene, cut_top(&area, layout.bar.h));
    show_buttons(context, playback, area);
    if (overlay_corner_button(context, CORNER_MENU, "Close", SPRITE_CROSS) ||
        page_wants_back(context->ui)) {
        stop_watching(context);
    }
}

const Screen REPLAY_SCREEN = {"Replay", BEHIND_HUD, sizeof(bool), .update = update};

bool replay_screen_watch(ScreenContext *context, const char *place, Error *error) {
    if (!play_watch(context->play, place, error)) {
        return false;
    }
    context->hud->show_log = false;
    stack_pop_through(context->stack, &REPLAY_SCREEN);
    stack_push(context->stack, &REPLAY_SCREEN);
    return true;
}
