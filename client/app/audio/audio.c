#include "client/app/audio/audio.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <stdlib.h>

#include "base/memory.h"
#include "client/app/audio/jukebox.h"
#include "client/app/audio/songs.h"
#include "client/app/audio/sounds.h"

enum {
    BUFFER_FRAMES = 1024,
    CHANNELS = 24,
    CHANNELS_FOR_FAINT_SOUNDS = 14,

    /* The same sound twice at once is only louder. */
    REPEAT_MS_MIN = 60,

    /* Some SDLs, such as sdl2-compat, clip a sum of floats at 1. So the mixer gets the effects this
       many times fainter, and even all of its channels at once stay below that. */
    HEADROOM = CHANNELS,
};

struct Audio {
    bool has_device;
    atomic_uint sounds_made; /* each is written before it is counted */
    Track track_in_making;
    SongRender render;
    bool is_rendered; /* and being loaded into the jukebox */
    Mix_Chunk chunks[SOUND_COUNT];
    uint64_t silent_until_ms[SOUND_COUNT];
    float effects_volume;
    Jukebox jukebox;
    Warnings warnings;
    uint32_t pen_bites;
};

static void make_sound(Audio *audio) {
    Tape tape = sound_render(audio->sounds_made);
    tape_amplify(&tape, 1.0F / HEADROOM);
    audio->chunks[audio->sounds_made] =
        (Mix_Chunk){.abuf = (Uint8 *)tape.frames,
                    .alen = (Uint32)(tape.length * sizeof(StereoSample)),
                    .volume = MIX_MAX_VOLUME};
    audio->sounds_made++;
}

/* The one that somebody is waiting to hear comes first. TRACK_NONE once all are made. */
static Track next_to_make(const Jukebox *jukebox) {
    Track wanted = jukebox->wanted;
    if (wanted != TRACK_NONE && jukebox->records[wanted].length == 0) {
        return wanted;
    }
    for (Track track = TRACK_TITLE; track < TRACK_COUNT; track++) {
        if (jukebox->records[track].length == 0) {
            return track;
        }
    }
    return TRACK_NONE;
}

static bool make_music(Audio *audio) {
    if (!audio->render.song) {
        audio->track_in_making = next_to_make(&audio->jukebox);
        if (audio->track_in_making == TRACK_NONE) {
            return false;
        }
        audio->render.song = song_for(audio->track_in_making);
    }
    if (!audio->is_rendered) {
        audio->is_rendered = !song_render_slice(&audio->render);
    } else if (!jukebox_load(&audio->jukebox, audio->track_in_making, &audio->render.tape)) {
        audio->is_rendered = false;
        free(audio->render.tape.frames);
        audio->render = (SongRender){0};
    }
    return true;
}

bool audio_synthesise_slice(Audio *audio) {
    if (audio->has_device && audio->sounds_made < SOUND_COUNT) {
        make_sound(audio);
        return true;
    }
    return audio->has_device && make_music(audio);
}

static void finish_mix(void *context, Uint8 *stream, int size) {
    Audio *audio = context;
    size_t count = (size_t)size / sizeof(StereoSample);
    tape_amplify(&(Tape){(StereoSample *)stream, count}, HEADROOM);
    jukebox_play(&audio->jukebox, (StereoSample *)stream, count);
    frames_limit((StereoSample *)stream, count);
}

static bool open_device(void) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        return false;
    }
    if (Mix_OpenAudioDevice(SAMPLE_RATE, AUDIO_F32SYS, 2, BUFFER_FRAMES, NULL, 0) != 0) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return false;
    }
    return true;
}

Audio *audio_create(void) {
    Audio *audio = memory_new(1, sizeof *audio);
    audio_set_volumes(audio, 1, 1);
    audio->has_device = open_device();
    if (audio->has_device) {
        Mix_AllocateChannels(CHANNELS);
        Mix_SetPostMix(finish_mix, audio);
    }
    return audio;
}

void audio_destroy(Audio *audio) {
    if (!audio) {
        return;
    }
    if (audio->has_device) {
        Mix_SetPostMix(NULL, NULL);
        Mix_CloseAudio();
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    for (int sound = 0; sound < SOUND_COUNT; sound++) {
        free(audio->chunks[sound].abuf);
    }
    free(audio->render.tape.frames);
    jukebox_release(&audio->jukebox);
    free(audio);
}

/* Loudness grows more slowly than amplitude, so a slider would do little over its upper half. */
static float slider_gain(float position) {
    return powf(SDL_clamp(position, 0, 1), 1.5F);
}

void audio_set_volumes(Audio *audio, float effects, float music) {
    audio->effects_volume = slider_gain(effects);
    audio->jukebox.volume = slider_gain(music);
}

void audio_play_track(Audio *audio, Track track) {
    audio->jukebox.wanted = track;
}

/* Nothing is ever cut off, which would click: a crowd's noises leave channels free instead. */
static int free_channel(Heard heard) {
    bool is_faint = heard.gain < 1;
    return is_faint && Mix_Playing(-1) >= CHANNELS_FOR_FAINT_SOUNDS ? -1 : Mix_GroupAvailable(-1);
}

static void play(Audio *audio, Heard heard) {
    int volume = (int)(MIX_MAX_VOLUME * heard.gain * audio->effects_volume);
    if (heard.sound == SOUND_NONE || volume == 0 || heard.sound >= audio->sounds_made) {
        return;
    }
    uint64_t now_ms = SDL_GetTicks64();
    int channel = free_channel(heard);
    if (channel < 0 || now_ms < audio->silent_until_ms[heard.sound]) {
        return;
    }
    audio->silent_until_ms[heard.sound] = now_ms + REPEAT_MS_MIN;
    Mix_Volume(channel, volume);
    Mix_SetPanning(channel, (Uint8)(255 * fminf(1 - heard.pan, 1)),
                   (Uint8)(255 * fminf(1 + heard.pan, 1)));
    Mix_PlayChannel(channel, &audio->chunks[heard.sound], 0);
}

void audio_play_menu(Audio *audio, MenuSound sound) {
    static const Sound SOUNDS[] = {[MENU_MOVE] = SOUND_MENU_MOVE, [MENU_ACCEPT] = SOUND_MENU_ACCEPT,
                                   [MENU_BACK] = SOUND_MENU_BACK, [MENU_REFUSE] = SOUND_MENU_REFUSE,
                                   [MENU_GOLD] = SOUND_WIN,       [MENU_MEDAL] = SOUND_PLACED,
                                   [MENU_NO_MEDAL] = SOUND_LOSS};
    play(audio, (Heard){SOUNDS[sound], 1, 0});
}

void audio_hear_cue(Audio *audio, const Scene *scene, const Cue *cue) {
    play(audio, sound_for_cue(scene, cue));
    play(audio, (Heard){sound_for_worth(&audio->pen_bites, cue), 1, 0});
}

void audio_hear_warnings(Audio *audio, const Scene *scene) {
    play(audio, (Heard){sound_for_hunger(&audio->warnings, scene), 1, 0});
    play(audio, (Heard){sound_for_clock(&audio->warnings, scene), 1, 0});
    play(audio, (Heard){sound_for_results(&audio->warnings, scene), 1, 0});
}
