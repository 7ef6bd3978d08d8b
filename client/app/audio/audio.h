/* Effects and music, all synthesised. Without a sound device every call does nothing. */
#pragma once

#include "client/core/scene.h"

typedef struct Audio Audio;

typedef enum MenuSound {
    MENU_MOVE,
    MENU_ACCEPT,
    MENU_BACK,
    MENU_REFUSE,
    MENU_GOLD,
    MENU_MEDAL,
    MENU_NO_MEDAL
} MenuSound;
typedef enum Track {
    TRACK_NONE,
    TRACK_TITLE,
    TRACK_HUNT,
    TRACK_SURVIVAL,
    TRACK_WAVES,
    TRACK_FINALE,
    TRACK_COUNT
} Track;

/* The music of a match as it stands. The results have none, so that their own tune is heard. */
Track track_for_scene(const Scene *scene);

/* Never NULL. Starts SDL's audio subsystem itself. */
Audio *audio_create(void);
void audio_destroy(Audio *audio); /* takes NULL */

/* Makes one more effect, or a little more of the music, and is false once all is made. What is not
   yet made is silent. The platform calls it: between frames, or on one thread of its own, which
   has to end before audio_destroy. */
bool audio_synthesise_slice(Audio *audio);

/* Each from 0 to 1. */
void audio_set_volumes(Audio *audio, float effects, float music);

/* Fades over to a track. Asking for the one that plays changes nothing. */
void audio_play_track(Audio *audio, Track track);

void audio_play_menu(Audio *audio, MenuSound sound);
void audio_hear_cue(Audio *audio, const Scene *scene, const Cue *cue);

/* Of hunger, the clock's last seconds and the results. Call once for each scene that is heard. */
void audio_hear_warnings(Audio *audio, const Scene *scene);
