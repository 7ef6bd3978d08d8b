#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/app/audio/jukebox.h"
#include "client/app/audio/songs.h"
#include "client/app/audio/sounds.h"
#include "tests/unit.h"

typedef struct Levels {
    float peak, rms, mean;
} Levels;

static Levels levels_of(const StereoSample *frames, size_t count) {
    float peak = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        peak = fmaxf(peak, fmaxf(fabsf(frames[i].left), fabsf(frames[i].right)));
        sum += frames[i].left;
        squares += frames[i].left * frames[i].left;
    }
    return (Levels){peak, (float)sqrt(squares / (double)count), (float)(sum / (double)count)};
}

/* How far a sample is from where the two before it were heading. A click is a large one. */
static float jolt_at(const Tape *tape, size_t index) {
    const StereoSample *frames = tape->frames;
    size_t length = tape->length;
    return fabsf(frames[index % length].left - 2 * frames[(index + length - 1) % length].left +
                 frames[(index + length - 2) % length].left);
}

TEST(a_tone_has_its_pitch) {
    Tape tape = tape_create(1.1F);
    tape_add_tone(&tape, &(Tone){INSTRUMENT_WHISTLE, 0, 1, .pitch = 69, .gain = 1});
    int rises = 0;
    for (size_t i = 1; i < SAMPLE_RATE; i++) {
        rises += tape.frames[i - 1].left < 0 && tape.frames[i].left >= 0;
    }
    assert_near(rises, 440, 1);
    free(tape.frames);
}

TEST(every_effect_is_audible_unclipped_and_starts_and_ends_in_silence) {
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) {
        Tape tape = sound_render(sound);
        Levels levels = levels_of(tape.frames, tape.length);
        assert_near(levels.peak, 0.34, 0.26);
        assert_near(levels.mean, 0, 0.003);
        assert_true(levels_of(tape.frames, 2).peak < 0.002F);
        assert_true(levels_of(tape.frames + tape.length - 2, 2).peak < 0.002F);
        free(tape.frames);
    }
}

TEST(each_track_is_long_even_and_loops_without_a_click) {
    const size_t window = 2 * SAMPLE_RATE;
    for (Track track = TRACK_TITLE; track < TRACK_COUNT; track++) {
        SongRender render = {.song = song_for(track)};
        int slices = 1;
        while (song_render_slice(&render)) {
            slices++;
        }
        assert_true(slices > 500);
        Tape tape = render.tape;
        assert_true(tape.length > 40 * SAMPLE_RATE);
        assert_near(levels_of(tape.frames, tape.length).peak, 0.42, 0.001);
        for (size_t start = 0; start + window < tape.length; start += window) {
            assert_near(levels_of(tape.frames + start, window).rms, 0.085, 0.045);
        }
        assert_true(jolt_at(&tape, 0) < 0.002F);
        assert_true(levels_of(tape.frames, 8).peak > 0.001F);
        free(tape.frames);
    }
}

TEST(tracks_fade_into_each_other) {
    static Jukebox jukebox;
    StereoSample level = {0.4F, 0.4F};
    jukebox_load(&jukebox, TRACK_TITLE, &(Tape){&level, 1});
    level.left = -0.4F;
    jukebox_load(&jukebox, TRACK_HUNT, &(Tape){&level, 1});
    jukebox.volume = 0.5F;
    Tape mix = tape_create(3);
    static const Track ORDER[] = {TRACK_TITLE, TRACK_HUNT, TRACK_NONE};
    static const float SETTLED[] = {0.2F, -0.2F, 0};
    for (size_t i = 0; i < 3; i++) {
        jukebox.wanted = ORDER[i];
        jukebox_play(&jukebox, mix.frames + i * SAMPLE_RATE, SAMPLE_RATE);
        assert_near(mix.frames[(i + 1) * SAMPLE_RATE - 1].left, SETTLED[i], 0.001);
    }
    for (size_t i = 0; i < mix.length; i++) {
        assert_true(jolt_at(&mix, i) < 0.0001F);
    }
    free(mix.frames);
    jukebox_release(&jukebox);
}

TEST(far_things_are_fainter_and_to_one_side_but_the_players_own_are_not) {
    Scene scene = {.camera = {1000, 0}};
    Heard near = sound_for_cue(&scene, &(Cue){CUE_STARTLE, .position = {1100, 0}});
    Heard far = sound_for_cue(&scene, &(Cue){CUE_STARTLE, .position = {400, 0}});
    assert_true(near.sound == SOUND_SQUEAK && near.pan > 0 && far.pan < -near.pan);
    assert_true(far.gain > 0 && far.gain < near.gain / 2);
    assert_int_equal(sound_for_cue(&scene, &(Cue){CUE_BITE, .position = {-500, 0}}).sound,
                     SOUND_NONE);
    Heard own = sound_for_cue(&scene, &(Cue){CUE_DEATH, true, .kind = DEATH_HUNGER});
    assert_true(own.sound == SOUND_STARVE && own.gain == 1 && own.pan == 0);
}

TEST(hunger_growls_once_and_then_beats_but_not_in_a_pause) {
    SceneSnake snake = {0};
    Rules rules = rules_default();
    Scene scene = {.rules = &rules, .own = &snake};
    Warnings warnings = {0};
    int counts[SOUND_COUNT + 1] = {0};
    for (int frame = 0; frame < 30 * 60; frame++) {
        scene.seconds = frame / 60.0;
        scene.hunger = 1 - (float)scene.seconds / 30;
        counts[sound_for_hunger(&warnings, &scene)]++;
        assert_int_equal(sound_for_hunger(&warnings, &scene), SOUND_NONE);
        assert_true(scene.hunger < 0.5F || counts[SOUND_NONE] == frame + 1);
    }
    assert_int_equal(counts[SOUND_HUNGRY], 1);
    assert_in_range(counts[SOUND_HEARTBEAT], 8, 16);
}

TEST(the_clock_ticks_its_last_five_seconds) {
    Scene scene = {.round.limit_ticks = 20 * TICKS_PER_SECOND};
    Warnings warnings = {0};
    int ticks = 0;
    for (; scene.round.elapsed_ticks <= scene.round.limit_ticks; scene.round.elapsed_ticks += 2) {
        ticks += sound_for_clock(&warnings, &scene) == SOUND_TICK;
    }
    assert_int_equal(ticks, 5);
}

/* Every cue at once, as the player's own and as a rival's. */
static void make_a_din(Audio *audio) {
    Cue cues[2 * (CUE_SCORE + 1)];
    for (uint32_t i = 0; i < SDL_arraysize(cues); i++) {
        cues[i] = (Cue){(CueType)(i / 2), .is_own = i % 2};
    }
    audio_play_track(audio, TRACK_TITLE);
    audio_play_menu(audio, MENU_ACCEPT);
    const Scene scene = {0};
    for (size_t i = 0; i < SDL_arraysize(cues); i++) {
        audio_hear_cue(audio, &scene, &cues[i]);
    }
    audio_hear_warnings(audio, &scene);
}

TEST(without_a_device_it_stays_silent_and_holds_nothing_open) {
    SDL_setenv("SDL_AUDIODRIVER", "none-at-all", true);
    Audio *audio = audio_create();
    assert_false(audio_synthesise_slice(audio));
    make_a_din(audio);
    assert_int_equal(SDL_WasInit(SDL_INIT_AUDIO), 0);
    audio_destroy(audio);
}

static atomic_uint samples_mixed, samples_clipped;

/* SDL_mixer calls this in place of SDL's own. Like that of sdl2-compat, it clips at 1. */
void SDL_MixAudioFormat(Uint8 *dst, const Uint8 *src, SDL_AudioFormat format, Uint32 len,
                        int volume) {
    float *sums = (float *)dst;
    const float *samples = (const float *)src;
    for (size_t i = 0; format == AUDIO_F32SYS && i < len / sizeof(float); i++) {
        float sum = sums[i] + samples[i] * (float)volume / SDL_MIX_MAXVOLUME;
        samples_mixed++;
        samples_clipped += fabsf(sum) > 1;
        sums[i] = SDL_clamp(sum, -1, 1);
    }
}

/* Of what was written since the last call. Loading the whole file may never catch up with it. */
static float peak_of_the_rest(FILE *file) {
    StereoSample frames[512];
    float peak = 0;
    clearerr(file);
    for (size_t count; (count = fread(frames, sizeof *frames, SDL_arraysize(frames), file)) > 0;) {
        peak = fmaxf(peak, levels_of(frames, count).peak);
    }
    return peak;
}

TEST(the_worst_din_reaches_the_device_loud_but_never_clipped) {
    const char *path = "din.raw";
    SDL_setenv("SDL_AUDIODRIVER", "disk", true);
    SDL_setenv("SDL_DISKAUDIOFILE", path, true);
    Audio *audio = audio_create();
    /* As where there are no threads: what is made so far plays between the slices. */
    while (audio_synthesise_slice(audio)) {
        audio_play_menu(audio, MENU_REFUSE);
    }
    FILE *device = fopen(path, "rb");
    assert_non_null(device);
    float peak = 0;
    for (int tries = 0; tries < 2000 && peak < 0.9F; tries++) {
        make_a_din(audio);
        SDL_Delay(20);
        peak = peak_of_the_rest(device);
    }
    audio_destroy(audio);
    rewind(device);
    assert_near(peak_of_the_rest(device), 0.94, 0.04);
    fclose(device);
    assert_true(samples_mixed > 0);
    assert_int_equal(samples_clipped, 0);
    remove(path);
}

TEST(a_record_keeps_a_tone_on_its_side) {
    static Jukebox jukebox;
    Tape tape = tape_create(2.5F);
    tape_add_tone(&tape, &(Tone){INSTRUMENT_FLUTE, 0, 2.3F, 69, .gain = 0.4F, .pan = -0.9F});
    int unfinished_seconds = 0;
    for (; jukebox_load(&jukebox, TRACK_HUNT, &tape); unfinished_seconds++) {
        assert_int_equal(jukebox.records[TRACK_HUNT].length, 0);
    }
    assert_int_equal(unfinished_seconds, 2);
    jukebox.wanted = TRACK_HUNT;
    jukebox.volume = jukebox.records[TRACK_HUNT].gain = 1;
    Tape heard = tape_create(2.5F);
    jukebox_play(&jukebox, heard.frames, heard.length);
    for (size_t i = 0; i < tape.length; i++) {
        assert_near(heard.frames[i].left, tape.frames[i].left, 0.01);
        assert_near(heard.frames[i].right, tape.frames[i].right, 0.01);
    }
    free(tape.frames);
    free(heard.frames);
    jukebox_release(&jukebox);
}

static float energy_of(Sound sound) {
    Tape tape = sound_render(sound);
    float rms = levels_of(tape.frames, tape.length).rms;
    free(tape.frames);
    return rms * rms * (float)tape.length;
}

TEST(a_pens_sting_grows_with_its_mice_and_a_rivals_is_quieter_than_any) {
    const Scene scene = {0};
    float before = energy_of(sound_for_cue(&scene, &(Cue){CUE_PEN, .amount = 5}).sound);
    for (uint32_t mice = 1; mice <= 5; mice++) {
        float energy =
            energy_of(sound_for_cue(&scene, &(Cue){CUE_PEN, true, .amount = mice}).sound);
        assert_true(energy > 1.2F * before);
        before = energy;
    }
    assert_int_equal(sound_for_cue(&scene, &(Cue){CUE_PEN, true, .amount = 900}).sound,
                     SOUND_STING + STING_STEPS - 1);
}

TEST(a_bite_sounds_by_its_style_and_chimes_by_its_worth) {
    const Scene scene = {0};
    bool used[SOUND_COUNT] = {0};
    for (CatchStyle style = STYLE_CHASE; style < STYLE_COUNT; style++) {
        Sound sound = sound_for_cue(&scene, &(Cue){CUE_BITE, true, .style = style}).sound;
        assert_true(sound < SOUND_COUNT && !used[sound]);
        used[sound] = true;
    }
    uint32_t bites = 0;
    Sound before = SOUND_CHIME - 1;
    for (uint32_t points = 10; points <= 640; points *= 2) {
        Sound chime = sound_for_worth(&bites, &(Cue){CUE_BITE, true, .amount = points});
        assert_in_range(chime, before + 1, SOUND_COUNT - 1);
        before = chime;
    }
    assert_int_equal(sound_for_worth(&bites, &(Cue){CUE_BITE, .amount = 50}), SOUND_NONE);
}

TEST(each_bite_from_a_pen_climbs_and_the_next_pen_starts_again) {
    const Cue bite = {CUE_BITE, true, .amount = 60, .style = STYLE_PEN};
    uint32_t bites = 0;
    Sound first = sound_for_worth(&bites, &bite);
    for (uint32_t i = 1; i < 20; i++) {
        assert_int_equal(sound_for_worth(&bites, &bite), min_u32(first + i, SOUND_COUNT - 1));
    }
    assert_true(first + 5 < SOUND_COUNT);
    sound_for_worth(&bites, &(Cue){CUE_PEN, true, .amount = 2});
    assert_int_equal(sound_for_worth(&bites, &bite), first);
}

static Sound sound_of_place(Mode mode, uint32_t rank, uint32_t players) {
    Rules rules = rules_of_edition(EDITION_NEWEST, mode);
    Scene scene = {.rules = &rules};
    Warnings warnings = {0};
    assert_int_equal(sound_for_results(&warnings, &scene), SOUND_NONE);
    scene.results = (SceneResults){.top_count = players, .own.rank = rank};
    Sound sound = sound_for_results(&warnings, &scene);
    assert_int_equal(sound_for_results(&warnings, &scene), SOUND_NONE);
    return sound;
}

TEST(winning_does_not_sound_like_losing) {
    assert_int_equal(sound_of_place(MODE_HUNT, 1, 8), SOUND_WIN);
    assert_int_equal(sound_of_place(MODE_HUNT, 3, 8), SOUND_PLACED);
    assert_int_equal(sound_of_place(MODE_HUNT, 4, 8), SOUND_LOSS);
    assert_int_equal(sound_of_place(MODE_SURVIVAL, 2, 2), SOUND_LOSS);
    assert_int_equal(sound_of_place(MODE_SURVIVAL, 1, 1), SOUND_ROUND_OVER);
    assert_int_equal(sound_of_place(MODE_WAVES, 4, 4), SOUND_ROUND_OVER);
    assert_int_equal(sound_of_place(MODE_HUNT, 0, 8), SOUND_ROUND_OVER);
}

TEST(each_mode_and_the_finale_have_music_of_their_own) {
    bool used[TRACK_COUNT] = {[TRACK_NONE] = true, [TRACK_TITLE] = true};
    for (int mode = 0; mode <= MODE_COUNT; mode++) {
        Rules rules = rules_of_edition(EDITION_NEWEST, (Mode)(mode % MODE_COUNT));
        Track track = track_for_scene(&(Scene){.rules = &rules, .finale = mode == MODE_COUNT});
        assert_false(used[track]);
        used[track] = true;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tone_has_its_pitch),
        cmocka_unit_test(every_effect_is_audible_unclipped_and_starts_and_ends_in_silence),
        cmocka_unit_test(each_track_is_long_even_and_loops_without_a_click),
        cmocka_unit_test(tracks_fade_into_each_other),
        cmocka_unit_test(far_things_are_fainter_and_to_one_side_but_the_players_own_are_not),
        cmocka_unit_test(hunger_growls_once_and_then_beats_but_not_in_a_pause),
        cmocka_unit_test(the_clock_ticks_its_last_five_seconds),
        cmocka_unit_test(without_a_device_it_stays_silent_and_holds_nothing_open),
        cmocka_unit_test(the_worst_din_reaches_the_device_loud_but_never_clipped),
        cmocka_unit_test(a_record_keeps_a_tone_on_its_side),
        cmocka_unit_test(a_pens_sting_grows_with_its_mice_and_a_rivals_is_quieter_than_any),
        cmocka_unit_test(a_bite_sounds_by_its_style_and_chimes_by_its_worth),
        cmocka_unit_test(each_bite_from_a_pen_climbs_and_the_next_pen_starts_again),
        cmocka_unit_test(winning_does_not_sound_like_losing),
        cmocka_unit_test(each_mode_and_the_finale_have_music_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
