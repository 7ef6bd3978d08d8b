/* The list of lessons, the cards before and after one, and its goal over the match. */
#include <string.h>

#include "client/app/draw/death_words.h"
#include "client/app/screens/hints.h"

#define CARD_WIDTH 560.0F
#define ROW_HEIGHT 68.0F
#define MARKS_HEIGHT 86.0F
#define GOAL_WIDTH 330.0F
#define POP_SECONDS 0.35F

static const char *medal_label(Medal medal) {
    static const char *const LABELS[MEDAL_COUNT] = {"No medal", "Bronze", "Silver", "Gold"};
    return LABELS[medal];
}

/* It has one, two or three stars, so that colour is not all that tells them apart. */
static void medal_sketch(Sketch *sketch, Medal medal, Point center, float size, bool won) {
    static const Color METALS[MEDAL_COUNT] = {RGB_PARTS(0xFFFFFF), RGB_PARTS(0xE8955A),
                                              RGB_PARTS(0xE3ECF7), RGB_PARTS(0xFFD23F)};
    float opacity = medal == MEDAL_NONE ? 0.12F : won ? 1 : 0.38F;
    sketch_sprite(sketch, SPRITE_MEDAL, center, size, 0, color_fade(METALS[medal], opacity));
    float stars = (float)medal;
    for (uint32_t i = 0; i < medal; i++) {
        float angle = FULL_TURN * (float)i / stars + (medal == MEDAL_GOLD ? -FULL_TURN / 4 : 0);
        float apart = medal == MEDAL_BRONZE ? 0 : 0.115F * size;
        Point at = {center.x + apart * cosf(angle), center.y + 0.14F * size + apart * sinf(angle)};
        sketch_sprite(sketch, SPRITE_STAR, at, size * (medal == MEDAL_BRONZE ? 0.36F : 0.25F), 0,
                      color_fade(COLOR_INK, 0.8F));
    }
}

static Phrase amount_phrase(const LessonDef *lesson, uint32_t amount) {
    return phrase("%u %s", amount, lesson->goal == GOAL_SECONDS ? "s" : lesson->unit);
}

/* Such as "25 s" or "6 mice". */
static Phrase medal_mark_phrase(const LessonDef *lesson, Medal medal) {
    uint32_t mark = lesson->marks[medal];
    return lesson->target > 0 ? phrase("%u s", mark) : amount_phrase(lesson, mark);
}

/* Such as "12.4 s". Empty if the record has nothing to show. */
static Phrase medal_record_phrase(const LessonDef *lesson, LessonRecord record) {
    if (lesson->target == 0) {
        return record.amount > 0 ? amount_phrase(lesson, record.amount) : (Phrase){""};
    }
    /* Rounded up, so that a time that has missed a mark never reads as that mark. */
    uint32_t tenths =
        (uint32_t)(((uint64_t)record.ticks * 10 + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
    return tenths > 0 ? phrase("%u.%u s", tenths / 10, tenths % 10) : (Phrase){""};
}

/* A row of all three with their marks. Those up to `won` shine. */
static void medal_sketch_marks(Sketch *sketch, Rect row, const LessonDef *lesson, Medal won) {
    float width = share_of(row, MEDAL_COUNT - 1);
    for (Medal medal = MEDAL_BRONZE; medal < MEDAL_COUNT; medal++) {
        Rect cell = cut_left(&row, width);
        sketch_rounded(sketch, cell, UI_RADIUS, color_fade(COLOR_RAISED, medal <= won ? 1 : 0.4F));
        float middle = rect_center(cell).x;
        medal_sketch(sketch, medal, (Point){middle, cell.y + 29}, 46, medal <= won);
        TextStyle style = style_aligned(style_strong(cell.w - 10), ALIGN_CENTER);
        sketch_text(sketch, (Point){middle, rect_bottom(cell) - 17},
                    style_colored(style, medal <= won ? COLOR_TEXT : COLOR_MUTED),
                    medal_mark_phrase(lesson, medal).text);
    }
}

static const LessonBook *book_of(const ScreenContext *context) {
    return lesson_book_open(&context->play->book);
}

static LessonRecord record_of(const ScreenContext *context, uint32_t index) {
    return achievements_lesson(&context->profile->achievements,
                               book_of(context)->lessons[index].lesson.name);
}

static void start(ScreenContext *context, uint32_t index) {
    play_start_lesson(context->play, index);
    stack_push(context->stack, &MATCH_SCREEN);
}

void lesson_screen_start(ScreenContext *context, uint32_t index) {
    start(context, index);
    stack_push(context->stack, &BRIEFING_SCREEN);
}

void lesson_screen_try_again(ScreenContext *context) {
    uint32_t index = context->play->solo->lesson.index;
    match_screen_leave(context, false);
    start(context, index);
}

/* The first with no medal, or else the first with the least. */
static uint32_t suggest(const ScreenContext *context) {
    uint32_t weakest = 0;
    for (uint32_t i = 1; i < book_of(context)->count; i++) {
        weakest = record_of(context, i).medal < record_of(context, weakest).medal ? i : weakest;
    }
    return weakest;
}

static bool show_lesson(ScreenContext *context, Rect cell, uint32_t index, bool suggested) {
    Ui *ui = context->ui;
    const LessonDef *lesson = &book_of(context)->lessons[index].lesson;
    LessonRecord record = record_of(context, index);
    WidgetState state = ui_widget(ui, lesson->title, cell, suggested ? WIDGET_PREFERRED : 0);
    ui_sketch_plate(ui, cell, state, COLOR_RAISED);
    bool is_next = suggested && record.medal == MEDAL_NONE;
    if (is_next) {
        sketch_sprite(&ui->sketch, SPRITE_PLAY, right_of(cell, 36), 30, 0, COLOR_ACCENT);
    } else {
        medal_sketch(&ui->sketch, (Medal)record.medal, right_of(cell, 36), 52, true);
    }
    Phrase best = medal_record_phrase(lesson, record);
    Phrase note = best.text[0] != '\0'
                      ? phrase("%s  ·  Best %s", medal_label((Medal)record.medal), best.text)
                      : phrase("%s", is_next ? "Up next" : "No medal yet");
    page_two_lines(&ui->sketch, cell, cell.w - 90, phrase("%u.  %s", index + 1, lesson->title).text,
                   note.text);
    return state.activated;
}

static void update_list(ScreenContext *context, void *state) {
    (void)state;
    uint32_t count = book_of(context)->count, medals = 0, suggested = suggest(context);
    for (uint32_t i = 0; i < count; i++) {
        medals += record_of(context, i).medal;
    }
    Phrase note = phrase("%u of %u stars", medals, count * MEDAL_GOLD);
    Page page = page_begin(context, (PageDef){"Lessons", PAGE_WIDTH, .note = note.text});
    uint32_t columns = page.narrow ? 1 : 2, chosen = count;
    Rect row = {0};
    for (uint32_t i = 0; i < count; i++) {
        row = i % columns == 0 ? cut_top(&page.body, ROW_HEIGHT) : row;
        if (show_lesson(context, cut_left(&row, share_of(page.body, columns)), i, i == suggested)) {
            chosen = i;
        }
    }
    page_back_button(context, &page);
    if (chosen < count) {
        lesson_screen_start(context, chosen);
    }
}

/* Another window may have earned something. */
static void enter_list(ScreenContext *context, void *state) {
    (void)state;
    achievements_load(context->notices, &context->profile->achievements);
}

const Screen LESSONS_SCREEN = {.title = "Lessons", .update = update_list, .enter = enter_list};

static void update_briefing(ScreenContext *context, void *state) {
    (void)state;
    Ui *ui = context->ui;
    const LessonRun *run = &context->play->solo->lesson;
    Phrase note = phrase("Lesson %u of %u", run->index + 1, book_of(context)->count);
    Page page = page_begin(context, (PageDef){run->def->title, CARD_WIDTH, .note = note.text});
    page_paragraph(&page, style_body(0), run->def->text);
    medal_sketch_marks(&ui->sketch, cut_top(&page.body, MARKS_HEIGHT), run->def,
                       (Medal)run->before.medal);
    Phrase best = medal_record_phrase(run->def, run->before);
    bool needs_loop = run->def->goal == GOAL_COILS || run->def->goal == GOAL_PENNED;
    Phrase advice = needs_loop ? hints_looping_text(context) : hints_steering_text(context);
    page_paragraph(&page, style_note(0),
                   best.text[0] != '\0' ? phrase("Your best is %s.", best.text).text : advice.text);
    if (ui_button(ui, page_left_button(&page, 140), "Back") || page_wants_back(ui)) {
        match_screen_leave(context, false);
    } else if (ui_main_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Start", NULL)) {
        stack_pop(context->stack);
    }
}

const Screen BRIEFING_SCREEN = {.title = "Lesson", .update = update_briefing};

/* In a race this is the best medal that is still to be had, and else the next one. */
static Medal medal_in_view(const LessonRun *run) {
    Attempt attempt = run->attempt;
    if (run->def->target > 0) {
        attempt.end = ATTEMPT_REACHED_TARGET;
        return attempt_medal(&attempt, run->def);
    }
    return (Medal)min_u32(attempt_medal(&attempt, run->def) + 1, MEDAL_GOLD);
}

void lesson_screen_show_goal(ScreenContext *context) {
    const LessonRun *run = &context->play->solo->lesson;
    Sketch *sketch = &context->ui->sketch;
    const LessonDef *lesson = run->def;
    HudLayout layout = overlay_layout(context);
    bool has_scoreboard = context->play->scene->top_count > 1;
    float top =
        layout.narrow && !has_scoreboard ? rect_bottom(layout.buttons) + UI_GAP : layout.middle.y;
    Rect plate = {rect_center(layout.middle).x - GOAL_WIDTH / 2, top, GOAL_WIDTH, 50};
    Medal medal = medal_in_view(run);
    uint32_t amount = run->attempt.amount;
    bool is_race = lesson->target > 0;
    float beside = is_race ? 130 : 74; /* for the medal, and the time that is left for it */
    uint32_t goal = is_race ? lesson->target : lesson->marks[medal];
    sketch_rounded(
        sketch, plate, UI_RADIUS,
        color_fade(COLOR_NIGHT, mix_float(0.3F, 0.75F, hints_clearness(context, plate))));
    Rect track = {plate.x + 14, rect_bottom(plate) - 13, plate.w - beside, 6};
    sketch_rounded(sketch, track, 3, COLOR_RAISED);
    if (amount > 0) {
        track.w = fmaxf(6, track.w * unit_clamp((float)amount / (float)goal));
        sketch_rounded(sketch, track, 3, COLOR_GOOD);
    }
    Phrase count = amount >= goal ? phrase("%u %s", amount, lesson->unit)
                                  : phrase("%u of %u %s", amount, goal, lesson->unit);
    sketch_text(sketch, (Point){track.x, plate.y + 19}, style_strong(plate.w - beside), count.text);
    medal_sketch(sketch, medal, right_of(plate, beside - 44), 40, is_race || amount >= goal);
    if (is_race) {
        uint32_t until =
            medal > MEDAL_NONE ? lesson->marks[medal] * TICKS_PER_SECOND : lesson->limit_ticks;
        uint32_t ticks = until - min_u32(until, run->attempt.ticks);
        sketch_text(sketch, right_of(plate, 14), style_aligned(style_strong(0), ALIGN_RIGHT),
                    phrase("%u s", (ticks + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND).text);
    }
}

static const char *ending_of(const Attempt *attempt, Medal medal) {
    switch (attempt->end) {
    case ATTEMPT_DIED:
        return death_words(attempt->cause)->title;
    case ATTEMPT_OUT_OF_TIME:
        return "Time is up";
    case ATTEMPT_OUT_OF_PREY:
        return medal > MEDAL_NONE ? "Done!" : "Out of prey";
    default:
        return "Done!";
    }
}

static bool is_new_best(const LessonRun *run, LessonRecord record) {
    if (run->def->target == 0) {
        return run->before.amount > 0 && record.amount > run->before.amount;
    }
    return record.ticks > 0 && record.ticks < run->before.ticks;
}

static void show_outcome(ScreenContext *context, Rect row, const LessonRun *run) {
    Sketch *sketch = &context->ui->sketch;
    LessonRecord record = lesson_run_record(run);
    float grown = unit_clamp((run->seconds_ended - LESSON_AFTERMATH_SECONDS) / POP_SECONDS);
    float pop =
        context->profile->settings.reduced_motion ? 1 : grown + 0.35F * sinf(grown * HALF_TURN);
    Point middle = rect_center(cut_left(&row, row.h));
    /* In steps, since each size is painted anew. */
    medal_sketch(sketch, (Medal)record.medal, middle, 8 * ceilf(1 + pop * (row.h / 8 - 1)), true);

    Phrase result = medal_record_phrase(run->def, record);
    if (result.text[0] == '\0') {
        result = run->def->target > 0
                     ? phrase("%u of %u %s", record.amount, run->def->target, run->def->unit)
                     : phrase("0 %s", run->def->unit);
    }
    TextStyle large = style_strong(row.w);
    large.size = TEXT_TITLE;
    Point at = left_of(row, 4);
    sketch_text(sketch, (Point){at.x, at.y - 14}, large, result.text);
    Phrase best = medal_record_phrase(run->def, record_of(context, run->index));
    if (is_new_best(run, record)) {
        sketch_text(sketch, (Point){at.x, at.y + 26},
                    style_colored(style_strong(row.w), COLOR_GOOD), "A new best!");
    } else if (best.text[0] != '\0' && strcmp(best.text, result.text) != 0) {
        sketch_text(sketch, (Point){at.x, at.y + 26}, style_note(row.w),
                    phrase("Your best is %s", best.text).text);
    }
}

static void show_ways_on(ScreenContext *context, Page *page, const LessonRun *run, Medal medal) {
    Ui *ui = context->ui;
    uint32_t next = run->index + 1;
    bool has_next = next < book_of(context)->count;
    const char *onward = has_next ? "Next" : "Play a match";
    /* What most players want now is the main button, and so only a key away. */
    bool won = medal > MEDAL_NONE;
    const char *other = won ? "Try again" : onward;
    Rect left = page_left_button(page, 130);
    Rect right = page_right_button(page, 170);
    Rect middle = page_right_button(page, 150);
    /* The arrows go through them in this order, and on a narrow page the middle one is on top. */
    bool is_on_top = middle.y < left.y;
    bool second = is_on_top && ui_button(ui, middle, other);
    bool leaves = ui_button(ui, left, "Lessons") || page_wants_back(ui);
    second |= !is_on_top && ui_button(ui, middle, other);
    bool first = ui_main_button(ui, right, won ? onward : "Try again", NULL);
    if (won ? second : first) {
        lesson_screen_try_again(context);
    } else if (leaves || first || second) {
        match_screen_leave(context, false);
    }
    if ((won ? first : second) && has_next) {
        lesson_screen_start(context, next);
    } else if (won ? first : second) {
        stack_pop_through(context->stack, &LESSONS_SCREEN);
        stack_push(context->stack, &SOLO_SCREEN);
    }
}

typedef struct Verdict {
    uint32_t skins_earned;
    bool has_sounded;
} Verdict;

static void update_verdict(ScreenContext *context, void *state) {
    Verdict *verdict = state;
    Ui *ui = context->ui;
    const LessonRun *run = &context->play->solo->lesson;
    Medal medal = attempt_medal(&run->attempt, run->def);
    if (run->seconds_ended < LESSON_AFTERMATH_SECONDS) {
        TextStyle style = {TEXT_TITLE,
                           medal > MEDAL_NONE ? COLOR_ACCENT : COLOR_TEXT,
                           ALIGN_CENTER,
                           .bold = true,
                           .outlined = true,
                           .shrinks = true,
                           .max_width = ui->safe.w - 30};
        HudLayout layout = overlay_layout(context);
        sketch_text(&ui->sketch, hud_banner_point(&layout), style, ending_of(&run->attempt, medal));
        return;
    }
    if (!verdict->has_sounded) {
        verdict->has_sounded = true;
        ui_sound(ui, medal == MEDAL_GOLD  ? MENU_GOLD
                     : medal > MEDAL_NONE ? MENU_MEDAL
                                          : MENU_NO_MEDAL);
    }
    verdict->skins_earned |= context->profile->skins_unannounced;
    context->profile->skins_unannounced = 0;
    Phrase title = medal > MEDAL_NONE ? phrase("%s!", medal_label(medal))
                                      : phrase("%s", ending_of(&run->attempt, medal));
    Page page = page_begin(context, (PageDef){title.text, CARD_WIDTH, .note = run->def->title});
    show_outcome(context, cut_top(&page.body, 104), run);
    for (uint32_t i = 0; i < EARNED_SKIN_COUNT; i++) {
        if (verdict->skins_earned >> i & 1) {
            skins_sketch_news(context, cut_top(&page.body, SKIN_NEWS_HEIGHT),
                              EARNED_SKIN_FIRST + i);
        }
    }
    medal_sketch_marks(&ui->sketch, cut_top(&page.body, MARKS_HEIGHT), run->def, medal);
    if (medal < MEDAL_GOLD && run->def->tip[0] != '\0') {
        page_paragraph(&page, style_body(0), run->def->tip);
    }
    show_ways_on(context, &page, run, medal);
}

const Screen VERDICT_SCREEN = {
    .title = "Result", .state_size = sizeof(Verdict), .update = update_verdict};
