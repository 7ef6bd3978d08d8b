#include "client/app/screens/lessons.h"

#include "client/app/screens/overlay.h"
#include "client/app/screens/page.h"

#define SHOWN_SECONDS 7.0F
#define BETWEEN_SECONDS 1.0F
#define FADE_SECONDS 0.3F
#define HUNGRY 0.75F
#define NEARBY 450.0F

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
        return phrase("Tap where you want to go, or drag to lead your snake.");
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
    draw_rounded(canvas, mark->rect, mark->rect.h / 2, COLOR_TEXT);
    draw_text(canvas, rect_center(mark->rect), mark->style, mark->text);
    canvas_set_opacity(canvas, before);
}

static void sketch_hint(Ui *ui, const char *text, float opacity) {
    TextStyle style = style_colored(style_aligned(style_strong(0), ALIGN_CENTER), COLOR_INK);
    Rect bubble = overlay_bar(ui, text_width(ui->canvas, style, text) + 48);
    sketch_add(&ui->sketch, (SketchMark){paint_hint, bubble, .size = opacity, .style = style},
               text);
}

void lessons_update(Lessons *lessons, ScreenContext *context) {
    if (!context->play->scene->own) {
        return;
    }
    lessons->seconds += context->seconds;
    if (!lessons->showing) {
        if (lessons->seconds > BETWEEN_SECONDS ||
            !context->profile->settings.learned[LESSON_STEERING]) {
            pick_next(lessons, context);
        }
        return;
    }
    bool is_steering = lessons->current == LESSON_STEERING;
    if (is_steering && context->steers == lessons->steers_before) {
        lessons->seconds = fminf(lessons->seconds, SHOWN_SECONDS / 2);
    }
    float opacity =
        unit_clamp(fminf(lessons->seconds, SHOWN_SECONDS - lessons->seconds) / FADE_SECONDS);
    sketch_hint(context->ui, is_steering ? steering_text(context).text : TEXTS[lessons->current],
                opacity);
    if (lessons->seconds > SHOWN_SECONDS) {
        context->profile->settings.learned[lessons->current] = true;
        *lessons = (Lessons){0};
    }
}
