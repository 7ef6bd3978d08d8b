#include "client/app/screens/hints.h"

#include "client/app/draw/hud_parts.h"

#define HINT_SHOWN_SECONDS 7.0F
#define HINT_BETWEEN_SECONDS 1.0F
#define HINT_FADE_SECONDS 0.3F
#define HINT_FAINTEST 0.4F
#define HUNGRY 0.75F
#define NEARBY 450.0F

static const char *const TEXTS[HINT_COUNT] = {
    [HINT_HUNGER] = "Your food bar is draining. Run down a mouse to fill it.",
    [HINT_FAST_MICE] = "A mouse with a lightning tail outruns you. Go for the plump ones.",
    [HINT_NESTS] = "A nest! Mice pour out of the burrow in a moment. Be there first.",
    [HINT_PENS] = "You are long enough for a pen: go round mice and cross your own body.",
    [HINT_STYLES] = "A mouse caught against a rock, a bush or a rival pays extra.",
    [HINT_BOUNTIES] = "Cut across in front of a long rival. If it hits you, you get a bounty.",
    [HINT_WAVES] = "Eat the quota to clear the wave. The edges are open, but mushrooms kill.",
    [HINT_JELLY] = "Green jelly! Eat it before it fades to raise your combo.",
    [HINT_TOADS] = "Leave the toads alone: they are toxic, and drain your food.",
    [HINT_WEASELS] = "Weasels bite off tails. Face them, or lose them in tall grass.",
};

Phrase hints_steering_text(const ScreenContext *context) {
    const Bindings *bindings = &context->profile->settings.bindings;
    switch (context->ui->intent.device) {
    case DEVICE_GAMEPAD:
        return phrase("Point the stick where you want to go. Keep clear of walls and rivals.");
    case DEVICE_TOUCH:
        return phrase("Tap a spot, or drag anywhere to steer.");
    case DEVICE_MOUSE:
        if (context->profile->settings.follow_pointer) {
            return phrase("Your snake follows the pointer. Move it where you want to go.");
        }
        return phrase("Click where you want to go, or hold the button to lead your snake.");
    case DEVICE_KEYBOARD:
        break;
    }
    return phrase("Steer with %s, or click where you want to go.",
                  phrase_steering_keys(bindings).text);
}

Phrase hints_looping_text(const ScreenContext *context) {
    const Bindings *bindings = &context->profile->settings.bindings;
    switch (context->ui->intent.device) {
    case DEVICE_GAMEPAD:
        return phrase("Pass beside a mouse, and hold that side's shoulder button to loop it.");
    case DEVICE_TOUCH:
        return phrase("Drag in a slow circle to loop round a mouse.");
    case DEVICE_MOUSE:
        return phrase("Lead your snake in a wide loop round a mouse.");
    case DEVICE_KEYBOARD:
        break;
    }
    Phrase left = phrase("%s", action_caption(bindings, ACTION_TURN_LEFT));
    return phrase("Pass beside a mouse, and hold %s (left) or %s (right) to loop it.", left.text,
                  action_caption(bindings, ACTION_TURN_RIGHT));
}

static Phrase text_of(const ScreenContext *context, Hint hint) {
    if (hint == HINT_COILING) {
        return phrase("Too fast to chase? %s Then strike.", hints_looping_text(context).text);
    }
    return hint == HINT_STEERING ? hints_steering_text(context) : phrase("%s", TEXTS[hint]);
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

static bool sees_prop(const Scene *scene, PropKind kind) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        if (scene->props[i].kind == kind) {
            return true;
        }
    }
    return false;
}

/* Cutting a rival off takes some body, and only a grown rival is worth it. */
static bool sees_bounty(const Scene *scene) {
    const Rules *rules = scene->rules;
    float least = (float)fixed_round(rules->bounty_length);
    if (rules->bounty_points == 0 || rules->rivals != RIVALS_DEADLY || rules_mode(rules)->is_team ||
        scene->own->length < 2 * least) {
        return false;
    }
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        if (!snake->is_own && snake->length > least &&
            point_norm(point_minus(snake->points[0], scene->camera)) < NEARBY) {
            return true;
        }
    }
    return false;
}

/* A body has to reach well round a mouse's notice before a loop is of any use. */
static bool can_coil(const Scene *scene) {
    return scene->own->length > HALF_TURN * (float)fixed_round(scene->rules->mouse_awareness_max);
}

/* And for a pen it has to reach all the way round. */
static bool can_pen(const Scene *scene) {
    return scene->own->length > FULL_TURN * (float)fixed_round(scene->rules->mouse_awareness_max);
}

static bool matters(Hint hint, const Scene *scene) {
    switch (hint) {
    case HINT_HUNGER:
        return scene->hunger < HUNGRY;
    case HINT_COILING:
        return can_coil(scene) && sees_creature(scene, CREATURE_MOUSE, 1);
    case HINT_WAVES:
        return scene->round.wave > 0;
    case HINT_JELLY:
        return sees_prop(scene, PROP_JELLY);
    case HINT_FAST_MICE:
        return !can_coil(scene) && sees_creature(scene, CREATURE_MOUSE, 1);
    case HINT_NESTS:
        return sees_prop(scene, PROP_BURROW);
    case HINT_PENS:
        return scene->rules->pen_points_max > 0 && can_pen(scene) &&
               sees_creature(scene, CREATURE_MOUSE, 0);
    case HINT_STYLES:
        return scene->rules->style_seconds > 0 && can_coil(scene) &&
               (sees_prop(scene, PROP_ROCK) || sees_prop(scene, PROP_BUSH));
    case HINT_BOUNTIES:
        return sees_bounty(scene);
    case HINT_TOADS:
        return sees_creature(scene, CREATURE_TOAD, 0);
    case HINT_WEASELS:
        return sees_creature(scene, CREATURE_WEASEL, 0);
    default:
        return true;
    }
}

static void pick_next(Hints *hints, const ScreenContext *context) {
    for (Hint hint = 0; hint < HINT_COUNT; hint++) {
        if (!context->profile->settings.learned[hint] && matters(hint, context->play->scene)) {
            *hints = (Hints){true, hint, .steers_before = context->steers};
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

float hints_clearness(const ScreenContext *context, Rect part) {
    HudFrame frame = {context->ui->canvas, context->play->scene, .options = context->hud};
    return hud_clearness(&frame, part);
}

void hints_sketch(ScreenContext *context, const char *text, float opacity) {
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
    opacity *= mix_float(HINT_FAINTEST, 1, hints_clearness(context, bubble));
    Point top = {rect_center(bubble).x, rect_center(bubble).y - height / 2};
    sketch_add(&ui->sketch, (SketchMark){paint_hint, bubble, top, .size = opacity, .style = style,
                                         .text = text});
}

void hints_update(Hints *hints, ScreenContext *context) {
    if (!context->play->scene->own) {
        return;
    }
    hints->seconds += context->seconds;
    if (!hints->showing) {
        if (hints->seconds > HINT_BETWEEN_SECONDS ||
            !context->profile->settings.learned[HINT_STEERING]) {
            pick_next(hints, context);
        }
        return;
    }
    bool is_steering = hints->current == HINT_STEERING;
    if (is_steering && context->steers == hints->steers_before) {
        hints->seconds = fminf(hints->seconds, HINT_SHOWN_SECONDS / 2);
    }
    float opacity =
        unit_clamp(fminf(hints->seconds, HINT_SHOWN_SECONDS - hints->seconds) / HINT_FADE_SECONDS);
    hints_sketch(context, text_of(context, hints->current).text, opacity);
    if (hints->seconds > HINT_SHOWN_SECONDS) {
        context->profile->settings.learned[hints->current] = true;
        *hints = (Hints){0};
    }
}
