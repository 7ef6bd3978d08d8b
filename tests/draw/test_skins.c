#include "base/check.h"
#include "client/app/draw/creatures.h"
#include "client/app/draw/skins.h"
#include "proto/skin_numbers.h"
#include "tests/unit.h"

/* About the pixels that a period of skin has in a window of the first size. */
enum { WIDTH = 36, HEIGHT = 21, FIRST_ROW = 4, ROWS = 13, FULL_ROOM = 16 };

/* CIE76 differences. About 2 is just noticeable. */
static const float PLAINLY_DIFFERENT = 22;
static const float DIFFERENT = 10;

typedef struct Eye {
    const char *name;
    float sees[3][3]; /* on linear red, green and blue */
} Eye;

/* The dichromats are those of Machado, Oliveira and Fernandes (2009), at full severity. */
static const Eye EYES[] = {
    {"usual", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"protan", {{0.152F, 1.053F, -0.205F}, {0.115F, 0.786F, 0.099F}, {-0.004F, -0.048F, 1.052F}}},
    {"deutan", {{0.367F, 0.861F, -0.228F}, {0.280F, 0.673F, 0.047F}, {-0.012F, 0.043F, 0.969F}}},
    {"tritan", {{1.256F, -0.077F, -0.179F}, {-0.078F, 0.931F, 0.148F}, {0.005F, 0.691F, 0.304F}}},
};

typedef struct Lab {
    float lightness, a, b;
} Lab;

typedef struct Sight {
    Lab pixels[ROWS][WIDTH];
} Sight;

static float linear(uint8_t channel) {
    float value = (float)channel / 255;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static Lab seen_by(const Eye *eye, Color color) {
    static const float TO_XYZ_OVER_WHITE[3][3] = {
        {0.4339F, 0.3762F, 0.1899F}, {0.2126F, 0.7152F, 0.0722F}, {0.0177F, 0.1095F, 0.8728F}};
    float xyz[3] = {0};
    for (int i = 0; i < 3; i++) {
        const float *row = eye->sees[i];
        float seen = row[0] * linear(color.r) + row[1] * linear(color.g) + row[2] * linear(color.b);
        for (int axis = 0; axis < 3; axis++) {
            xyz[axis] += TO_XYZ_OVER_WHITE[axis][i] * unit_clamp(seen);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        xyz[axis] = xyz[axis] > 0.008856F ? cbrtf(xyz[axis]) : 7.787F * xyz[axis] + 16.0F / 116;
    }
    return (Lab){116 * xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])};
}

static float difference(Lab one, Lab other) {
    Point hue = {one.a - other.a, one.b - other.b};
    return point_norm((Point){one.lightness - other.lightness, point_norm(hue)});
}

static void look_at_skin(const Eye *eye, uint32_t skin, Sight *sight) {
    SDL_Surface *picture = skin_paint(skin, WIDTH, HEIGHT, 0);
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < WIDTH; x++) {
            sight->pixels[y][x] = seen_by(eye, *picture_pixel(picture, x, FIRST_ROW + y));
        }
    }
    SDL_FreeSurface(picture);
}

/* The mean over two bodies, slid along each other to where they look most alike. */
static float least_difference(const Sight *one, const Sight *other) {
    float least = INFINITY;
    for (int shift = 0; shift < WIDTH; shift += 3) {
        float sum = 0;
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < WIDTH; x++) {
                sum += difference(one->pixels[y][x], other->pixels[y][(x + shift) % WIDTH]);
            }
        }
        least = fminf(least, sum / (ROWS * WIDTH));
    }
    return least;
}

enum { ALL_SKINS = SKIN_COUNT + EARNED_SKIN_COUNT };

static uint32_t nth_skin(uint32_t index) {
    return index < SKIN_COUNT ? index : EARNED_SKIN_FIRST + index - SKIN_COUNT;
}

static void assert_skins_differ(uint32_t count, float needed) {
    static Sight sights[ALL_SKINS];
    int alike = 0;
    for (const Eye *eye = EYES; eye < EYES + COUNT_OF(EYES); eye++) {
        for (uint32_t skin = 0; skin < count; skin++) {
            look_at_skin(eye, nth_skin(skin), &sights[skin]);
            for (uint32_t other = 0; other < skin; other++) {
                float apart = least_difference(&sights[skin], &sights[other]);
                if (apart < needed) {
                    print_error("to %s eyes, skins %u and %u are only %.1f apart\n", eye->name,
                                other, skin, (double)apart);
                    alike++;
                }
            }
        }
    }
    assert_int_equal(alike, 0);
}

TEST(the_simulated_eyes_confuse_what_colour_blind_ones_do) {
    Color red = RGB(0xC8503C);
    Color green = RGB(0x6E8C37);
    assert_true(difference(seen_by(&EYES[0], red), seen_by(&EYES[0], green)) > 50);
    assert_true(difference(seen_by(&EYES[2], red), seen_by(&EYES[2], green)) < DIFFERENT);
}

TEST(the_skins_of_a_full_room_differ_plainly_to_every_eye) {
    assert_skins_differ(FULL_ROOM, PLAINLY_DIFFERENT);
}

TEST(no_two_skins_look_the_same_to_any_eye) {
    assert_skins_differ(ALL_SKINS, DIFFERENT);
}

TEST(every_eye_sees_every_pattern) {
    for (const Eye *eye = EYES; eye < EYES + COUNT_OF(EYES); eye++) {
        for (uint32_t skin = 0; skin < SKIN_COUNT; skin++) {
            float ground = seen_by(eye, skin_ground_color(skin)).lightness;
            assert_true(fabsf(ground - seen_by(eye, skin_mark_color(skin)).lightness) > 25);
        }
    }
}

TEST(a_faster_mouse_has_a_lighter_coat_to_every_eye) {
    static const float SWIFTNESS[] = {0.5F, 0.85F, 1.05F, 1.5F};
    for (const Eye *eye = EYES; eye < EYES + COUNT_OF(EYES); eye++) {
        for (size_t i = 1; i < COUNT_OF(SWIFTNESS); i++) {
            assert_true(seen_by(eye, mouse_coat_color(SWIFTNESS[i])).lightness >
                        seen_by(eye, mouse_coat_color(SWIFTNESS[i - 1])).lightness + 8);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulated_eyes_confuse_what_colour_blind_ones_do),
        cmocka_unit_test(the_skins_of_a_full_room_differ_plainly_to_every_eye),
        cmocka_unit_test(no_two_skins_look_the_same_to_any_eye),
        cmocka_unit_test(every_eye_sees_every_pattern),
        cmocka_unit_test(a_faster_mouse_has_a_lighter_coat_to_every_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
