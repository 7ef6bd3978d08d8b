#include <string.h>

#include "client/app/draw/mesh.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"
#include "tests/draw/easel.h"
#include "tests/unit.h"

/* In pixels of ink. */
enum { HALF_A_LETTER = 35 };

static const TextStyle PLAIN = {.size = TEXT_BODY, .color = RGB_PARTS(0xFFFFFF)};

/* Where a paragraph or a line leaves ink, in pixels. */
static Change ink_of(Easel *easel, TextStyle style, const char *text, bool wraps) {
    canvas_begin(easel->canvas);
    SDL_Surface *blank = easel_photo(easel);
    (wraps ? draw_paragraph : draw_text)(easel->canvas, (Point){100, 100}, style, text);
    canvas_end(easel->canvas);
    Change ink = easel_change(easel, blank);
    SDL_FreeSurface(blank);
    return ink;
}

TEST(every_sprite_has_a_picture_of_the_size_asked_for) {
    for (Sprite sprite = 0; sprite < SPRITE_COUNT; sprite++) {
        SDL_Surface *picture = sprite_surface(sprite, 77);
        assert_non_null(picture);
        assert_int_equal(picture->w, 77);
        assert_int_equal(picture->h, 77);
        assert_int_equal(picture->format->format, SDL_PIXELFORMAT_RGBA32);
        int covered = 0;
        for (int i = 0; i < 77 * 77; i++) {
            covered += picture_pixel(picture, i % 77, i / 77)->a > 0;
        }
        assert_in_range(covered, 50, 77 * 77 - 50);
        SDL_FreeSurface(picture);
    }
}

TEST(an_edge_is_one_pixel_sharp_at_twice_the_scale) {
    Easel easel = easel_create(2 * CANVAS_WIDTH, 2 * CANVAS_HEIGHT);
    canvas_begin(easel.canvas);
    draw_rounded(easel.canvas, (Rect){10.2F, 10, 100, 100}, 12, COLOR_WHITE);
    canvas_end(easel.canvas);
    assert_true(easel_brightness(&easel, (SDL_Rect){19, 100, 1, 1}) < 30);
    assert_true(easel_brightness(&easel, (SDL_Rect){20, 100, 1, 1}) > 250);
    assert_true(easel_brightness(&easel, (SDL_Rect){22, 22, 1, 1}) < 30);
    easel_destroy(&easel);
}

TEST(a_rounded_box_has_no_seams_at_any_scale) {
    for (int width = 600; width <= 1100; width += 100) {
        Easel easel = easel_create(width, width * 5 / 8);
        float scale = (float)width / CANVAS_WIDTH;
        for (int top = 260; top < 280; top++) {
            Rect box = {253, (float)top, 704, 62};
            canvas_begin(easel.canvas);
            draw_rounded(easel.canvas, box, 12, COLOR_WHITE);
            canvas_end(easel.canvas);
            for (int y = (int)(box.y * scale) + 2; y < (int)((box.y + box.h) * scale) - 2; y++) {
                assert_true(easel_brightness(&easel, (SDL_Rect){width / 2, y, 1, 1}) > 240);
            }
        }
        easel_destroy(&easel);
    }
}

TEST(an_outline_is_as_thin_along_its_sides_as_was_asked) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    canvas_begin(easel.canvas);
    SDL_Surface *blank = easel_photo(&easel);
    draw_outline(easel.canvas, (Rect){10, 10, 400, 400}, 20, 2, COLOR_WHITE);
    canvas_end(easel.canvas);
    assert_near(easel_change(&easel, blank).count, 2 * 4 * 400, 150);
    SDL_FreeSurface(blank);
    easel_destroy(&easel);
}

TEST(clips_nest_and_two_that_do_not_meet_show_nothing) {
    Easel easel = easel_create(CANVAS_WIDTH / 2, CANVAS_HEIGHT / 2);
    for (int apart = 0; apart < 2; apart++) {
        canvas_begin(easel.canvas);
        SDL_Surface *blank = easel_photo(&easel);
        canvas_push_clip(easel.canvas, (Rect){0, 0, 100, 100});
        canvas_push_clip(easel.canvas, (Rect){apart ? 200 : 60, 80, 100, 100});
        draw_rect(easel.canvas, canvas_bounds(easel.canvas), COLOR_WHITE);
        canvas_pop_clip(easel.canvas);
        canvas_pop_clip(easel.canvas);
        canvas_end(easel.canvas);
        assert_int_equal(easel_change(&easel, blank).count, apart ? 0 : 20 * 10);
        SDL_FreeSurface(blank);
    }
    easel_destroy(&easel);
}

static void draw_landmarks(Canvas *canvas, float y) {
    draw_text(canvas, (Point){100, y}, PLAIN, "Landmark");
    draw_sprite(canvas, SPRITE_CROWN, (Point){300, y}, 50, 0, COLOR_WHITE);
}

TEST(a_full_atlas_starts_afresh_without_spoiling_the_frame) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    canvas_begin(easel.canvas);
    draw_landmarks(easel.canvas, 100);
    draw_landmarks(easel.canvas, 200);
    assert_int_equal(canvas_end(easel.canvas).draw_calls, 1);
    SDL_Surface *expected = easel_photo(&easel);

    canvas_begin(easel.canvas);
    draw_landmarks(easel.canvas, 100);
    for (int size = 300; size < 340; size++) {
        TextStyle huge = {.size = (float)size, .color = COLOR_WHITE};
        draw_text(easel.canvas, (Point){0, -1000}, huge, "Wide");
    }
    draw_landmarks(easel.canvas, 200);
    assert_true(canvas_end(easel.canvas).draw_calls > 1);
    assert_int_equal(easel_change(&easel, expected).count, 0);
    SDL_FreeSurface(expected);
    easel_destroy(&easel);
}

TEST(text_is_as_wide_as_it_measures) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    const char *text = "Wave 12, jumping Привет";
    Change ink = ink_of(&easel, PLAIN, text, false);
    assert_near(ink.box.x, 100, 2);
    assert_near(ink.box.w, text_width(easel.canvas, PLAIN, text), 3);
    easel_destroy(&easel);
}

TEST(long_text_is_shortened_or_wrapped_to_its_width) {
    static const char *const TEXTS[] = {"A mouse too fast to chase can still be circled",
                                        "ЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖ"};
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    TextStyle narrow = PLAIN;
    narrow.max_width = 150;
    for (int i = 0; i < 2; i++) {
        assert_near(ink_of(&easel, narrow, TEXTS[i], false).box.w, 138, 13);
        Change wrapped = ink_of(&easel, narrow, TEXTS[i], true);
        assert_true(wrapped.box.w <= 151);
        assert_near(wrapped.box.h, text_paragraph_height(easel.canvas, narrow, TEXTS[i]), 14);
        assert_near(wrapped.count, ink_of(&easel, PLAIN, TEXTS[i], false).count, HALF_A_LETTER);
    }
    easel_destroy(&easel);
}

TEST(a_paragraph_keeps_blank_lines_and_survives_any_width_and_any_bytes) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    float line = text_line_height(PLAIN);
    TextStyle thin = PLAIN;
    thin.max_width = 1;
    assert_near(text_paragraph_height(easel.canvas, PLAIN, "a\n\nb"), 3 * line, 0.01);
    assert_near(text_paragraph_height(easel.canvas, thin, "aéb"), 3 * line, 0.01);
    assert_true(ink_of(&easel, thin, "\x80\xFF%s\xE2\x82", true).count > 0);
    easel_destroy(&easel);
}

/* Without a font for them, two words of one length would be the same row of boxes. */
TEST(other_scripts_come_from_other_fonts) {
    static const char *const PAIRS[][2] = {
        {"Юля", "Жук"}, {"Ζωή", "Θεά"}, {"דוד", "שרה"}, {"علي", "نور"}};
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    for (int i = 0; i < 4; i++) {
        ink_of(&easel, PLAIN, PAIRS[i][0], false);
        SDL_Surface *first = easel_photo(&easel);
        ink_of(&easel, PLAIN, PAIRS[i][1], false);
        assert_true(easel_change(&easel, first).count > 50);
        SDL_FreeSurface(first);
    }
    easel_destroy(&easel);
}

/* The first word is the rightmost, so only the right changes when its letters are shuffled. */
TEST(words_that_read_from_the_right_stay_in_order_across_a_comma) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    ink_of(&easel, PLAIN, "שלום, עולם", false);
    SDL_Surface *first = easel_photo(&easel);
    ink_of(&easel, PLAIN, "םולש, עולם", false);
    Change first_word = easel_change(&easel, first);
    assert_true(first_word.count > 0);
    assert_true(first_word.box.x > 100 + text_width(easel.canvas, PLAIN, "עולם"));
    SDL_FreeSurface(first);
    easel_destroy(&easel);
}

TEST(a_caret_moves_leftward_through_words_that_read_from_the_right) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    TextStyle typed = PLAIN;
    typed.quoted = true;
    const char *text = "שלום!";
    float width = text_width(easel.canvas, typed, text);
    assert_near(text_caret(easel.canvas, typed, text, 0), width, 1);
    assert_near(text_caret(easel.canvas, typed, text, strlen("של")), width / 2, width / 4);
    assert_near(text_caret(easel.canvas, typed, text, strlen(text)), 0, 1);
    assert_near(text_caret(easel.canvas, typed, "Ada", 3), text_width(easel.canvas, typed, "Ada"),
                1);
    easel_destroy(&easel);
}

TEST(emoji_keep_their_own_colours_whatever_the_colour_of_the_text) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    TextStyle blue = {.size = TEXT_TITLE, .color = RGB_PARTS(0x0000FF), .outlined = true};
    Rect box = ink_of(&easel, blue, "🍎", false).box;
    Color apple = *picture_pixel(easel.surface, (int)(box.x + box.w / 2), (int)(box.y + box.h / 2));
    assert_true(apple.r > 180 && apple.b < 100);
    easel_destroy(&easel);
}

TEST(a_line_wider_than_the_atlas_is_drawn_whole) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    char text[300] = "";
    memset(text, 'W', sizeof text - 1);
    assert_near(ink_of(&easel, PLAIN, text, false).box.w, CANVAS_WIDTH - 100, 4);
    easel_destroy(&easel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sprite_has_a_picture_of_the_size_asked_for),
        cmocka_unit_test(an_edge_is_one_pixel_sharp_at_twice_the_scale),
        cmocka_unit_test(a_rounded_box_has_no_seams_at_any_scale),
        cmocka_unit_test(an_outline_is_as_thin_along_its_sides_as_was_asked),
        cmocka_unit_test(clips_nest_and_two_that_do_not_meet_show_nothing),
        cmocka_unit_test(a_full_atlas_starts_afresh_without_spoiling_the_frame),
        cmocka_unit_test(text_is_as_wide_as_it_measures),
        cmocka_unit_test(long_text_is_shortened_or_wrapped_to_its_width),
        cmocka_unit_test(a_paragraph_keeps_blank_lines_and_survives_any_width_and_any_bytes),
        cmocka_unit_test(other_scripts_come_from_other_fonts),
        cmocka_unit_test(words_that_read_from_the_right_stay_in_order_across_a_comma),
        cmocka_unit_test(a_caret_moves_leftward_through_words_that_read_from_the_right),
        cmocka_unit_test(emoji_keep_their_own_colours_whatever_the_colour_of_the_text),
        cmocka_unit_test(a_line_wider_than_the_atlas_is_drawn_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
