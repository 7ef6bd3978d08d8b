#include "client/app/audio/sounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { TONES_MAX = 20 };

/* Time for the longest release. */
static const float RELEASE_SECONDS = 0.75F;

typedef struct Recipe {
    float peak;
    Tone tones[TONES_MAX];
} Recipe;

/* A tone's columns: instrument, start, seconds, pitch, glide, gain, pan. */
static const Recipe RECIPES[SOUND_STING] = {
    [SOUND_MENU_MOVE] = {0.1F, {{INSTRUMENT_MARIMBA, 0, 0.03F, 81, 0, 1, 0}}},
    [SOUND_MENU_ACCEPT] = {0.2F,
                           {{INSTRUMENT_MARIMBA, 0, 0.06F, 74, 0, 1, 0},
                            {INSTRUMENT_MARIMBA, 0.07F, 0.1F, 81, 0, 1, 0}}},
    [SOUND_MENU_BACK] = {0.16F,
                         {{INSTRUMENT_MARIMBA, 0, 0.06F, 74, 0, 1, 0},
                          {INSTRUMENT_MARIMBA, 0.07F, 0.1F, 69, 0, 1, 0}}},
    [SOUND_MENU_REFUSE] = {0.16F,
                           {{INSTRUMENT_REED, 0, 0.06F, 50, 0, 1, 0},
                            {INSTRUMENT_REED, 0.13F, 0.1F, 49, -1, 1, 0}}},
    [SOUND_EAT] = {0.34F,
                   {{INSTRUMENT_SHAKER, 0, 0.03F, 96, 0, 0.6F, 0},
                    {INSTRUMENT_WHISTLE, 0, 0.06F, 62, -12, 1, 0},
                    {INSTRUMENT_WHISTLE, 0.07F, 0.07F, 55, 17, 1, 0}}},
    [SOUND_EAT_COILED] = {0.36F,
                          {{INSTRUMENT_RUSTLE, 0, 0.12F, 88, 14, 0.6F, 0},
                           {INSTRUMENT_WHISTLE, 0, 0.1F, 50, 12, 1, 0},
                           {INSTRUMENT_WHISTLE, 0.1F, 0.07F, 57, 17, 1, 0},
                           {INSTRUMENT_GUITAR, 0.1F, 0.1F, 62, 0, 0.6F, 0}}},
    [SOUND_EAT_CORNERED] = {0.42F,
                            {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 69, 0, 1, 0},
                             {INSTRUMENT_DRUM, 0, 0.1F, 50, -8, 1, 0},
                             {INSTRUMENT_WOODBLOCK, 0.06F, 0.05F, 74, 0, 0.9F, 0},
                             {INSTRUMENT_WHISTLE, 0.07F, 0.07F, 55, 17, 0.8F, 0}}},
    [SOUND_EAT_STOLEN] = {0.36F,
                          {{INSTRUMENT_SHAKER, 0, 0.05F, 104, 0, 0.7F, 0},
                           {INSTRUMENT_WHISTLE, 0, 0.09F, 74, 19, 0.8F, 0},
                           {INSTRUMENT_REED, 0.2F, 0.04F, 69, 0, 0.5F, 0},
                           {INSTRUMENT_REED, 0.29F, 0.04F, 66, 0, 0.5F, 0},
                           {INSTRUMENT_REED, 0.38F, 0.08F, 74, 0, 0.6F, 0}}},
    [SOUND_EAT_PENNED] = {0.4F,
                          {{INSTRUMENT_SHAKER, 0, 0.03F, 100, 0, 0.6F, 0},
                           {INSTRUMENT_DRUM, 0, 0.08F, 57, -10, 0.9F, 0},
                           {INSTRUMENT_WHISTLE, 0.02F, 0.07F, 62, 19, 1, 0},
                           {INSTRUMENT_GUITAR, 0.06F, 0.12F, 57, 0, 0.5F, 0},
                           {INSTRUMENT_GUITAR, 0.06F, 0.12F, 62, 0, 0.5F, 0}}},
    [SOUND_EAT_TOXIC] = {0.32F,
                         {{INSTRUMENT_WHISTLE, 0, 0.06F, 62, -12, 1, 0},
                          {INSTRUMENT_REED, 0.09F, 0.3F, 55, -7, 0.6F, 0},
                          {INSTRUMENT_REED, 0.09F, 0.3F, 56, -7, 0.4F, 0}}},
    [SOUND_RIVAL_EATS] = {0.16F,
                          {{INSTRUMENT_WHISTLE, 0, 0.05F, 60, -10, 1, 0},
                           {INSTRUMENT_WHISTLE, 0.06F, 0.06F, 53, 14, 1, 0}}},
    [SOUND_SQUEAK] = {0.13F,
                      {{INSTRUMENT_WHISTLE, 0, 0.045F, 96, 6, 1, 0},
                       {INSTRUMENT_WHISTLE, 0.075F, 0.06F, 102, -4, 0.8F, 0}}},
    [SOUND_CROAK] = {0.14F,
                     {{INSTRUMENT_REED, 0, 0.04F, 43, 3, 1, 0},
                      {INSTRUMENT_REED, 0.11F, 0.09F, 45, 5, 1, 0}}},
    [SOUND_HUNGRY] = {0.3F,
                      {{INSTRUMENT_REED, 0, 0.22F, 45, -5, 1, 0},
                       {INSTRUMENT_REED, 0.24F, 0.3F, 43, -6, 0.9F, 0},
                       {INSTRUMENT_RUSTLE, 0, 0.4F, 48, -7, 0.5F, 0}}},
    [SOUND_HEARTBEAT] = {0.45F,
                         {{INSTRUMENT_DRUM, 0, 0.12F, 48, -9, 1, 0},
                          {INSTRUMENT_DRUM, 0.17F, 0.12F, 45, -9, 0.7F, 0}}},
    [SOUND_ANNOUNCE] = {0.14F,
                        {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 69, 0, 0.7F, 0},
                         {INSTRUMENT_WOODBLOCK, 0.11F, 0.05F, 69, 0, 0.8F, 0},
                         {INSTRUMENT_WOODBLOCK, 0.22F, 0.05F, 74, 0, 1, 0}}},
    [SOUND_THUD] = {0.36F,
                    {{INSTRUMENT_DRUM, 0, 0.22F, 47, -14, 1, 0},
                     {INSTRUMENT_RUSTLE, 0, 0.25F, 66, -14, 0.5F, 0}}},
    [SOUND_RUSTLE] = {0.2F,
                      {{INSTRUMENT_RUSTLE, 0, 0.16F, 102, -5, 1, 0},
                       {INSTRUMENT_RUSTLE, 0.1F, 0.25F, 106, -8, 0.7F, 0},
                       {INSTRUMENT_DRUM, 0, 0.1F, 50, -8, 0.6F, 0}}},
    [SOUND_SPAWN] = {0.22F,
                     {{INSTRUMENT_KALIMBA, 0, 0.08F, 69, 0, 0.7F, 0},
                      {INSTRUMENT_KALIMBA, 0.07F, 0.08F, 74, 0, 0.8F, 0},
                      {INSTRUMENT_KALIMBA, 0.14F, 0.1F, 78, 0, 1, 0}}},
    [SOUND_CRASH] = {0.55F,
                     {{INSTRUMENT_DRUM, 0, 0.25F, 52, -20, 1.6F, 0},
                      {INSTRUMENT_RUSTLE, 0, 0.25F, 84, -24, 1, 0},
                      {INSTRUMENT_MARIMBA, 0.22F, 0.1F, 69, 0, 0.5F, 0},
                      {INSTRUMENT_MARIMBA, 0.38F, 0.1F, 65, 0, 0.5F, 0},
                      {INSTRUMENT_MARIMBA, 0.54F, 0.3F, 62, 0, 0.6F, 0}}},
    [SOUND_STARVE] = {0.32F,
                      {{INSTRUMENT_REED, 0, 0.2F, 62, -0.5F, 1, 0},
                       {INSTRUMENT_REED, 0.27F, 0.2F, 60, -0.5F, 1, 0},
                       {INSTRUMENT_REED, 0.54F, 0.55F, 58, -4, 1, 0}}},
    [SOUND_RIVAL_DIES] = {0.26F,
                          {{INSTRUMENT_DRUM, 0, 0.15F, 55, -14, 1, 0},
                           {INSTRUMENT_RUSTLE, 0, 0.15F, 86, -14, 0.5F, 0},
                           {INSTRUMENT_WHISTLE, 0.05F, 0.2F, 76, -12, 0.3F, 0}}},
    [SOUND_JELLY] = {0.32F,
                     {{INSTRUMENT_WHISTLE, 0, 0.12F, 57, 19, 1, 0},
                      {INSTRUMENT_BELL, 0.1F, 0.08F, 81, 0, 0.5F, 0},
                      {INSTRUMENT_BELL, 0.17F, 0.08F, 86, 0, 0.5F, 0},
                      {INSTRUMENT_BELL, 0.24F, 0.2F, 90, 0, 0.6F, 0}}},
    [SOUND_WEASEL] = {0.3F,
                      {{INSTRUMENT_REED, 0, 0.03F, 83, 4, 0.8F, 0},
                       {INSTRUMENT_REED, 0.08F, 0.03F, 83, 4, 0.9F, 0},
                       {INSTRUMENT_REED, 0.16F, 0.03F, 83, 4, 1, 0},
                       {INSTRUMENT_REED, 0.24F, 0.16F, 84, 5, 1, 0},
                       {INSTRUMENT_RUSTLE, 0.22F, 0.25F, 108, 0, 0.7F, 0}}},
    [SOUND_TAIL_BITTEN] = {0.45F,
                           {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 76, 0, 1, 0},
                            {INSTRUMENT_SHAKER, 0, 0.06F, 100, 0, 1, 0},
                            {INSTRUMENT_REED, 0.04F, 0.2F, 74, -12, 0.6F, 0},
                            {INSTRUMENT_DRUM, 0, 0.12F, 50, -10, 1, 0}}},
    [SOUND_FANFARE] = {0.34F,
                       {{INSTRUMENT_BELL, 0, 0.1F, 74, 0, 0.8F, 0},
                        {INSTRUMENT_BELL, 0.12F, 0.1F, 78, 0, 0.8F, 0},
                        {INSTRUMENT_BELL, 0.24F, 0.1F, 81, 0, 0.9F, 0},
                        {INSTRUMENT_BELL, 0.38F, 0.4F, 86, 0, 1, 0},
                        {INSTRUMENT_GUITAR, 0.38F, 0.4F, 62, 0, 0.8F, 0}}},
    [SOUND_ROUND_OVER] = {0.36F,
                          {{INSTRUMENT_BELL, 0, 0.12F, 81, 0, 0.8F, 0},
                           {INSTRUMENT_BELL, 0.16F, 0.12F, 78, 0, 0.8F, 0},
                           {INSTRUMENT_BELL, 0.32F, 0.12F, 76, 0, 0.8F, 0},
                           {INSTRUMENT_BELL, 0.52F, 0.6F, 74, 0, 1, 0},
                           {INSTRUMENT_GUITAR, 0.52F, 0.6F, 50, 0, 0.9F, 0}}},
    [SOUND_TICK] = {0.2F, {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 81, 0, 1, 0}}},
    [SOUND_CHAT] = {0.12F,
                    {{INSTRUMENT_KALIMBA, 0, 0.04F, 83, 0, 0.8F, 0},
                     {INSTRUMENT_KALIMBA, 0.06F, 0.05F, 88, 0, 1, 0}}},
    [SOUND_RIVAL_PENS] = {0.15F,
                          {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 62, 0, 1, 0},
                           {INSTRUMENT_MARIMBA, 0.06F, 0.06F, 62, 0, 0.7F, 0},
                           {INSTRUMENT_MARIMBA, 0.14F, 0.1F, 69, 0, 0.7F, 0}}},
    [SOUND_KILL] = {0.55F,
                    {{INSTRUMENT_DRUM, 0, 0.25F, 50, -16, 1.8F, 0},
                     {INSTRUMENT_RUSTLE, 0, 0.2F, 96, -20, 0.7F, 0},
                     {INSTRUMENT_REED, 0.1F, 0.07F, 57, 0, 0.5F, 0},
                     {INSTRUMENT_REED, 0.2F, 0.07F, 57, 0, 0.5F, 0},
                     {INSTRUMENT_REED, 0.31F, 0.3F, 62, 0, 0.55F, -0.3F},
                     {INSTRUMENT_REED, 0.31F, 0.3F, 69, 0, 0.4F, 0.3F},
                     {INSTRUMENT_BASS, 0.31F, 0.3F, 38, 0, 0.9F, 0},
                     {INSTRUMENT_BELL, 0.4F, 0.05F, 93, 0, 0.35F, 0.4F},
                     {INSTRUMENT_BELL, 0.47F, 0.2F, 98, 0, 0.35F, -0.4F}}},
    [SOUND_BURROW] = {0.26F,
                      {{INSTRUMENT_RUSTLE, 0, 0.08F, 76, 4, 0.8F, 0},
                       {INSTRUMENT_RUSTLE, 0.12F, 0.08F, 78, 4, 0.8F, 0},
                       {INSTRUMENT_RUSTLE, 0.24F, 0.08F, 80, 4, 0.8F, 0},
                       {INSTRUMENT_FLUTE, 0.3F, 0.14F, 69, 0, 0.7F, 0},
                       {INSTRUMENT_FLUTE, 0.48F, 0.3F, 76, 0, 0.7F, 0}}},
    [SOUND_LITTER] = {0.3F,
                      {{INSTRUMENT_DRUM, 0, 0.08F, 55, 10, 1, 0},
                       {INSTRUMENT_WHISTLE, 0.05F, 0.04F, 93, 5, 0.4F, -0.6F},
                       {INSTRUMENT_WHISTLE, 0.11F, 0.04F, 98, 4, 0.4F, 0.5F},
                       {INSTRUMENT_WHISTLE, 0.16F, 0.05F, 95, 6, 0.4F, -0.2F},
                       {INSTRUMENT_WHISTLE, 0.24F, 0.04F, 100, -4, 0.4F, 0.7F},
                       {INSTRUMENT_WHISTLE, 0.3F, 0.06F, 97, 5, 0.4F, -0.5F},
                       {INSTRUMENT_BELL, 0.12F, 0.2F, 86, 0, 0.4F, 0}}},
    [SOUND_FINALE] = {0.46F,
                      {{INSTRUMENT_DRUM, 0, 0.1F, 45, -6, 1, 0},
                       {INSTRUMENT_DRUM, 0.14F, 0.1F, 45, -6, 1.1F, 0},
                       {INSTRUMENT_DRUM, 0.42F, 0.2F, 45, -9, 1.5F, 0},
                       {INSTRUMENT_REED, 0, 0.08F, 69, 0, 0.5F, 0},
                       {INSTRUMENT_REED, 0.14F, 0.08F, 69, 0, 0.5F, 0},
                       {INSTRUMENT_REED, 0.28F, 0.08F, 69, 0, 0.5F, 0},
                       {INSTRUMENT_REED, 0.42F, 0.5F, 74, 0, 0.6F, 0.3F},
                       {INSTRUMENT_REED, 0.42F, 0.5F, 69, 0, 0.4F, -0.3F},
                       {INSTRUMENT_BELL, 0.42F, 0.4F, 86, 0, 0.5F, 0}}},
    [SOUND_WIN] = {0.52F,
                   {{INSTRUMENT_REED, 0, 0.09F, 62, 0, 0.6F, 0},
                    {INSTRUMENT_REED, 0.14F, 0.09F, 66, 0, 0.6F, 0},
                    {INSTRUMENT_REED, 0.28F, 0.09F, 69, 0, 0.6F, 0},
                    {INSTRUMENT_REED, 0.42F, 0.22F, 74, 0, 0.7F, 0},
                    {INSTRUMENT_GUITAR, 0.42F, 0.2F, 55, 0, 0.7F, 0},
                    {INSTRUMENT_REED, 0.7F, 0.09F, 73, 0, 0.6F, 0},
                    {INSTRUMENT_REED, 0.84F, 0.12F, 76, 0, 0.65F, 0},
                    {INSTRUMENT_GUITAR, 0.7F, 0.2F, 57, 0, 0.7F, 0},
                    {INSTRUMENT_REED, 1.05F, 0.8F, 78, 0, 0.6F, 0},
                    {INSTRUMENT_REED, 1.05F, 0.8F, 74, 0, 0.4F, -0.4F},
                    {INSTRUMENT_REED, 1.05F, 0.8F, 69, 0, 0.35F, 0.4F},
                    {INSTRUMENT_BASS, 1.05F, 0.8F, 38, 0, 0.9F, 0},
                    {INSTRUMENT_DRUM, 1.05F, 0.2F, 47, -9, 1, 0},
                    {INSTRUMENT_BELL, 1.2F, 0.1F, 86, 0, 0.4F, -0.5F},
                    {INSTRUMENT_BELL, 1.32F, 0.1F, 90, 0, 0.4F, 0},
                    {INSTRUMENT_BELL, 1.44F, 0.1F, 93, 0, 0.4F, 0.5F},
                    {INSTRUMENT_BELL, 1.56F, 0.5F, 98, 0, 0.45F, 0}}},
    [SOUND_PLACED] = {0.38F,
                      {{INSTRUMENT_MARIMBA, 0, 0.1F, 69, 0, 0.8F, 0},
                       {INSTRUMENT_MARIMBA, 0.14F, 0.1F, 74, 0, 0.8F, 0},
                       {INSTRUMENT_MARIMBA, 0.28F, 0.1F, 76, 0, 0.9F, 0},
                       {INSTRUMENT_BELL, 0.46F, 0.5F, 78, 0, 0.8F, 0.3F},
                       {INSTRUMENT_BELL, 0.46F, 0.5F, 81, 0, 0.6F, -0.3F},
                       {INSTRUMENT_GUITAR, 0.46F, 0.5F, 50, 0, 0.9F, 0}}},
    [SOUND_LOSS] = {0.28F,
                    {{INSTRUMENT_FLUTE, 0, 0.24F, 66, 0, 0.8F, 0},
                     {INSTRUMENT_FLUTE, 0.32F, 0.24F, 64, 0, 0.8F, 0},
                     {INSTRUMENT_FLUTE, 0.64F, 0.24F, 62, 0, 0.8F, 0},
                     {INSTRUMENT_FLUTE, 0.98F, 0.7F, 59, 0, 0.9F, 0},
                     {INSTRUMENT_GUITAR, 0.32F, 0.4F, 52, 0, 0.6F, 0},
                     {INSTRUMENT_GUITAR, 0.98F, 0.6F, 47, 0, 0.8F, 0},
                     {INSTRUMENT_GUITAR, 1.02F, 0.6F, 54, 0, 0.5F, 0}}},
};

/* D major's five-note scale from A4, which suits every track. */
static const float SCALE[CHIME_STEPS] = {69, 71, 74, 76, 78, 81, 83, 86, 88, 90, 93, 95};

static Recipe chime(int step) {
    float rich = (float)step / (CHIME_STEPS - 1);
    return (Recipe){0.18F + 0.1F * rich,
                    {{INSTRUMENT_KALIMBA, 0.06F, 0.04F, SCALE[step] - 12, 0, 0.6F, 0},
                     {INSTRUMENT_KALIMBA, 0.12F, 0.06F, SCALE[step], 0, 1, 0},
                     {INSTRUMENT_BELL, 0.12F, 0.1F, SCALE[step], 0, 0.05F + rich, 0}}};
}

/* A gate swings shut, and a run climbs D major's chord, a note further for each mouse. Three mice
   earn a bass and a drum under its top, four a horn, and five a whole chord with sparkles. */
static Recipe sting(int mice) {
    static const float RUN[STING_STEPS + 2] = {66, 69, 74, 78, 81, 86, 90};
    Recipe recipe = {0.26F + 0.065F * (float)mice,
                     {{INSTRUMENT_WOODBLOCK, 0, 0.05F, 74, 0, 1, 0},
                      {INSTRUMENT_DRUM, 0, 0.15F, 50, -10, 1.2F, 0},
                      {INSTRUMENT_RUSTLE, 0, 0.3F, 84, 24, 0.4F, 0}}};
    Tone *tone = &recipe.tones[3];
    float top = 0;
    for (int i = 0; i < mice + 2; i++) {
        top = 0.04F + 0.06F * (float)i;
        bool is_top = i == mice + 1;
        *tone++ = (Tone){is_top ? INSTRUMENT_BELL : INSTRUMENT_MARIMBA,
                         top,
                         is_top ? 0.4F : 0.06F,
                         RUN[i],
                         0,
                         is_top ? 1 : 0.7F,
                         0.15F * (float)i - 0.45F};
    }
    if (mice >= 3) {
        *tone++ = (Tone){INSTRUMENT_BASS, top, 0.5F, 50, 0, 0.6F, 0};
        *tone++ = (Tone){INSTRUMENT_DRUM, top - 0.06F, 0.2F, 45, -9, 0.6F, 0};
    }
    if (mice >= 4) {
        *tone++ = (Tone){INSTRUMENT_REED, top + 0.08F, 0.14F * (float)mice, 62, 0, 0.4F, 0};
        *tone++ = (Tone){INSTRUMENT_REED, top + 0.08F, 0.14F * (float)mice, 69, 0, 0.3F, -0.4F};
    }
    if (mice >= 5) {
        *tone++ = (Tone){INSTRUMENT_REED, top + 0.16F, 0.8F, 78, 0, 0.4F, 0.4F};
        *tone++ = (Tone){INSTRUMENT_BELL, top + 0.18F, 0.1F, 93, 0, 0.45F, -0.6F};
        *tone++ = (Tone){INSTRUMENT_BELL, top + 0.3F, 0.1F, 98, 0, 0.4F, 0.6F};
        *tone++ = (Tone){INSTRUMENT_BELL, top + 0.42F, 0.4F, 102, 0, 0.35F, 0};
    }
    return recipe;
}

/* Most instruments die away long before the slowest would, and silence takes memory too. */
static Tape without_silent_end(Tape tape) {
    size_t length = tape.length;
    while (length > 1 && tape.frames[length - 1].left == 0 && tape.frames[length - 1].right == 0) {
        length--;
    }
    Tape trimmed = {memory_new(length, sizeof(StereoSample)), length};
    memcpy(trimmed.frames, tape.frames, length * sizeof(StereoSample));
    free(tape.frames);
    return trimmed;
}

Tape sound_render(Sound sound) {
    Recipe recipe = sound >= SOUND_CHIME   ? chime((int)sound - SOUND_CHIME)
                    : sound >= SOUND_STING ? sting((int)sound - SOUND_STING + 1)
                                           : RECIPES[sound];
    const Tone *tones = recipe.tones;
    float seconds = 0;
    for (int i = 0; i < TONES_MAX; i++) {
        seconds = fmaxf(seconds, tones[i].start + tones[i].seconds);
    }
    Tape tape = tape_create(seconds + RELEASE_SECONDS);
    for (int i = 0; i < TONES_MAX && tones[i].gain > 0; i++) {
        tape_add_tone(&tape, &tones[i]);
    }
    tape_amplify(&tape, recipe.peak / tape_peak(&tape));
    return without_silent_end(tape);
}
