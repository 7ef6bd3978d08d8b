#include "client/app/draw/skins.h"

#include "base/check.h"
#include "proto/skin_numbers.h"

typedef enum Pattern {
    PATTERN_BANDS,
    PATTERN_DIAMONDS,
    PATTERN_STRIPE,
    PATTERN_SPOTS,
    PATTERN_CHEVRONS,
    PATTERN_FLANKS,
    PATTERN_ZIGZAG,
    PATTERN_BLOCKS,
    PATTERN_COUNT, /* of those that the free skins go round */
    PATTERN_RINGS,
    PATTERN_SCALES,
    PATTERN_BRAID,
    PATTERN_HOOPS,
    PATTERN_FLAMES,
    PATTERN_CHECKS,
    PATTERN_STARS,
    PATTERN_RAINBOW,
} Pattern;

typedef struct Skin {
    Color ground, mark;
    Pattern pattern;
} Skin;

/* Each pattern comes once dark on light and once light on dark, which every eye tells apart. */
static const Skin SKINS[] = {
    {RGB_PARTS(0xFFC42E), RGB_PARTS(0xA8380F), PATTERN_DIAMONDS},
    {RGB_PARTS(0x2466E0), RGB_PARTS(0xE2F4FF), PATTERN_CHEVRONS},
    {RGB_PARTS(0xDC2A2A), RGB_PARTS(0xFFF1D6), PATTERN_BANDS},
    {RGB_PARTS(0xFBF7EC), RGB_PARTS(0x2B2733), PATTERN_SPOTS},
    {RGB_PARTS(0x7431C4), RGB_PARTS(0xFFD84A), PATTERN_STRIPE},
    {RGB_PARTS(0x4FE3E8), RGB_PARTS(0x123C8C), PATTERN_ZIGZAG},
    {RGB_PARTS(0x34313D), RGB_PARTS(0xFFD21F), PATTERN_BLOCKS},
    {RGB_PARTS(0xFFA6D2), RGB_PARTS(0x9C1260), PATTERN_FLANKS},
    {RGB_PARTS(0xFF8A1E), RGB_PARTS(0x2A1A14), PATTERN_BANDS},
    {RGB_PARTS(0x06524A), RGB_PARTS(0xB8F58C), PATTERN_DIAMONDS},
    {RGB_PARTS(0xE4FA5A), RGB_PARTS(0x17502C), PATTERN_CHEVRONS},
    {RGB_PARTS(0xB5179E), RGB_PARTS(0xFFE0B8), PATTERN_SPOTS},
    {RGB_PARTS(0xA9D4FF), RGB_PARTS(0xC41E2A), PATTERN_STRIPE},
    {RGB_PARTS(0x74401E), RGB_PARTS(0xFFDFA0), PATTERN_ZIGZAG},
    {RGB_PARTS(0xD8C4FF), RGB_PARTS(0x4A21B0), PATTERN_BLOCKS},
    {RGB_PARTS(0x1D2A6B), RGB_PARTS(0xFF9F45), PATTERN_FLANKS},
};

/* Each has a pattern that no free skin has. */
static const Skin EARNED_SKINS[EARNED_SKIN_COUNT] = {
    {RGB_PARTS(0xFF7A66), RGB_PARTS(0x1C1218), PATTERN_RINGS},
    {RGB_PARTS(0xE6EDF5), RGB_PARTS(0x55657F), PATTERN_SCALES},
    {RGB_PARTS(0x3B2408), RGB_PARTS(0xFFD54A), PATTERN_BRAID},
    {RGB_PARTS(0x0F6B8A), RGB_PARTS(0xFFFBEF), PATTERN_HOOPS},
    {RGB_PARTS(0x4A0A0A), RGB_PARTS(0xFF9A1F), PATTERN_FLAMES},
    {RGB_PARTS(0x14161F), RGB_PARTS(0xF4F8FF), PATTERN_CHECKS},
    {RGB_PARTS(0x241257), RGB_PARTS(0xFFF3A8), PATTERN_STARS},
    {RGB_PARTS(0xC238D6), RGB_PARTS(0xFFFFFF), PATTERN_RAINBOW},
};

static const float OUTLINE_WIDTH = 1.3F;
static const float OVERSAMPLING = 1.4F;

/* Past the table the colours come round again in other patterns, and every other time swapped. */
static Skin skin_at(uint32_t number) {
    if (skin_is_earned(number)) {
        return EARNED_SKINS[number - EARNED_SKIN_FIRST];
    }
    uint32_t round = number % SKIN_COUNT / COUNT_OF(SKINS);
    Skin first = SKINS[number % COUNT_OF(SKINS)];
    Pattern pattern = (Pattern)((first.pattern + 3 * round) % PATTERN_COUNT);
    return round % 2 ? (Skin){first.mark, first.ground, pattern}
                     : (Skin){first.ground, first.mark, pattern};
}

Color skin_ground_color(uint32_t skin) {
    return skin_at(skin).ground;
}

Color skin_mark_color(uint32_t skin) {
    return skin_at(skin).mark;
}

/* The distance to the nearest multiple of a period. */
static float from_repeat(float value, float period) {
    return fabsf(remainderf(value, period));
}

/* A star of four points. */
static float star_distance(float along, float across, float reach) {
    return 2 * (sqrtf(fabsf(along)) + sqrtf(fabsf(across)) - sqrtf(reach));
}

static Color rainbow_color(float along) {
    static const Color HUES[] = {RGB_PARTS(0xF03A3A), RGB_PARTS(0xFF9A1F), RGB_PARTS(0xFFE23D),
                                 RGB_PARTS(0x35C759), RGB_PARTS(0x2B7BFF), RGB_PARTS(0xA23BE8)};
    const size_t hues = COUNT_OF(HUES);
    float place = along / SKIN_PERIOD * (float)hues;
    size_t hue = (size_t)place;
    return color_mix(HUES[hue % COUNT_OF(HUES)], HUES[(hue + 1) % COUNT_OF(HUES)],
                     place - (float)hue);
}

/* How far a place on the body is outside the pattern's marks; negative inside one. */
static float mark_distance(Pattern pattern, float along, float across) {
    float aside = fabsf(across);
    switch (pattern) {
    case PATTERN_BANDS:
        return from_repeat(along - aside * aside * 0.015F, 24) - 4.5F;
    case PATTERN_DIAMONDS:
        return (from_repeat(along, 24) * 0.62F + aside - 7.2F) * 0.85F;
    case PATTERN_STRIPE:
        return aside - 2.9F;
    case PATTERN_SPOTS:
        return fminf(hypotf(from_repeat(along, 24), across - 3),
                     hypotf(from_repeat(along + 12, 24), across + 3)) -
               4.2F;
    case PATTERN_CHEVRONS:
        return (from_repeat(along - aside * 0.9F, 16) - 2.9F) * 0.75F;
    case PATTERN_FLANKS:
        return 4.6F - aside;
    case PATTERN_ZIGZAG:
        return (fabsf(across - (from_repeat(along, 24) - 6) * 0.7F) - 3) * 0.8F;
    case PATTERN_RINGS:
        return fabsf(from_repeat(along, 48) - 9) - 4;
    case PATTERN_SCALES:
        return fabsf(hypotf(remainderf(along, 12) + 6, from_repeat(across, 10)) - 9) - 1.7F;
    case PATTERN_BRAID:
        return fabsf(aside - 6 * fabsf(sinf(along * FULL_TURN / 48 * 2))) * 0.7F - 1.7F;
    case PATTERN_HOOPS:
        return fabsf(hypotf(from_repeat(along, 16), across) - 5) - 1.6F;
    case PATTERN_FLAMES:
        return aside - 8.5F * (0.5F - remainderf(along, 24) / 24) + 0.5F;
    case PATTERN_CHECKS:
        return fmaxf(-aside, (from_repeat(along + (across > 0 ? 12.0F : 0), 24) - 6));
    case PATTERN_STARS:
        return fminf(star_distance(from_repeat(along, 24), across - 2, 8),
                     star_distance(from_repeat(along + 12, 24), across + 4, 5));
    case PATTERN_RAINBOW:
        return hypotf(from_repeat(along, 12), across) - 2;
    default:
        return from_repeat(along + aside * aside * 0.03F, 48) - 11;
    }
}

/* From 0 in the middle of a scale to 1 in the groove behind it. */
static float scale_groove(float along, float across) {
    const float length = 6;
    const float width = 5;
    float row = roundf(across / width);
    float aside = (across - row * width) / (width / 2);
    float shifted = along + row * length / 2 + aside * aside * 2;
    return unit_clamp(1 - from_repeat(shifted, length) / 1.2F);
}

/* What one picture is painted with. Widths are in world units. */
typedef struct Brush {
    Skin skin;
    float softness, outline;
} Brush;

static Color body_color(const Brush *brush, float along, float across) {
    const Skin *skin = &brush->skin;
    float marked = 0.5F - mark_distance(skin->pattern, along, across) / brush->softness;
    Color ground = skin->pattern == PATTERN_RAINBOW ? rainbow_color(along) : skin->ground;
    Color color = color_mix(ground, skin->mark, marked);
    Color dark = color_mix(skin->ground, RGB(0x140C14), 0.78F);
    float side = fabsf(across) / SKIN_RADIUS;
    float shade = 0.13F * scale_groove(along, across) + 0.36F * side * side * side;
    color = color_mix(color, dark, shade);
    color = color_mix(color, COLOR_WHITE, 0.2F * unit_clamp(1 - side / 0.45F));
    float into_outline = fabsf(across) - SKIN_RADIUS + brush->outline;
    return color_mix(color, dark, 0.5F + into_outline / brush->softness);
}

static Color picture_color(const Brush *brush, float along, float across) {
    float outside = fabsf(across) - SKIN_RADIUS;
    float shade = unit_clamp(1 - outside / (SKIN_REACH - SKIN_RADIUS - 0.5F));
    Color surround = color_fade(RGB(0x101408), 0.52F * shade * shade);
    return color_mix(body_color(brush, along, across), surround,
                     outside / fminf(brush->softness, 3.5F));
}

SDL_Surface *skin_paint(uint32_t skin, int width, int height, int thinning) {
    float pixel = 2 * SKIN_REACH / (float)height;
    float squeeze = powf(1.55F, (float)thinning);
    Brush brush = {skin_at(skin), 1.3F * pixel * squeeze, OUTLINE_WIDTH * squeeze};
    SDL_Surface *picture = picture_create(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float along = ((float)x + 0.5F) * SKIN_PERIOD / (float)width;
            float across = ((float)y + 0.5F) * pixel - SKIN_REACH;
            *picture_pixel(picture, x, y) = picture_color(&brush, along, across);
        }
    }
    return picture;
}

typedef struct SkinRecipe {
    uint32_t skin;
    int width, thinning;
} SkinRecipe;

static SDL_Surface *paint_recipe(const void *recipe) {
    const SkinRecipe *wanted = recipe;
    int height = (int)ceilf((float)wanted->width * 2 * SKIN_REACH / SKIN_PERIOD);
    return skin_paint(wanted->skin, wanted->width, height, wanted->thinning);
}

Region skin_region(Canvas *canvas, uint32_t skin, float scale, int thinning) {
    SkinRecipe recipe = {skin_shown(skin),
                         canvas_pixels_for(canvas, SKIN_PERIOD * scale * OVERSAMPLING), thinning};
    return canvas_picture(canvas, paint_recipe, &recipe, sizeof recipe);
}
