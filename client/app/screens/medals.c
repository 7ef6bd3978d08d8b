#include "client/app/screens/medals.h"

const char *medal_label(Medal medal) {
    static const char *const LABELS[MEDAL_COUNT] = {"No medal", "Bronze", "Silver", "Gold"};
    return LABELS[medal];
}

void medal_sketch(Sketch *sketch, Medal medal, Point center, float size, bool won) {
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

Phrase medal_mark_phrase(const LessonDef *lesson, Medal medal) {
    uint32_t mark = lesson->marks[medal];
    return lesson->target > 0 ? phrase("%u s", mark) : amount_phrase(lesson, mark);
}

Phrase medal_record_phrase(const LessonDef *lesson, LessonRecord record) {
    if (lesson->target == 0) {
        return record.amount > 0 ? amount_phrase(lesson, record.amount) : (Phrase){""};
    }
    /* Rounded up, so that a time that has missed a mark never reads as that mark. */
    uint32_t tenths =
        (uint32_t)(((uint64_t)record.ticks * 10 + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
    return tenths > 0 ? phrase("%u.%u s", tenths / 10, tenths % 10) : (Phrase){""};
}

void medal_sketch_marks(Sketch *sketch, Rect row, const LessonDef *lesson, Medal won) {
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
