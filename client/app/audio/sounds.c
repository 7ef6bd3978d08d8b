#include "client/app/audio/sounds.h"

#include <math.h>

enum { TONES_MAX = 5 };

/* Time for the longest release. */
static const float RELEASE_SECONDS = 0.65F;

/* A tone's columns: instrument, start, seconds, pitch, glide, gain, pan. */
static const struct {
    float peak;
    Tone tones[TONES_MAX];
} RECIPES[SOUND_COUNT] = {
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
    [SOUND_EAT] = {0.42F,
                   {{INSTRUMENT_SHAKER, 0, 0.03F, 96, 0, 0.6F, 0},
                    {INSTRUMENT_WHISTLE, 0, 0.06F, 62, -12, 1, 0},
                    {INSTRUMENT_WHISTLE, 0.07F, 0.07F, 55, 17, 1, 0},
                    {INSTRUMENT_KALIMBA, 0.12F, 0.05F, 81, 0, 0.5F, 0},
                    {INSTRUMENT_KALIMBA, 0.18F, 0.08F, 86, 0, 0.5F, 0}}},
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
};

Tape sound_render(Sound sound) {
    const Tone *tones = RECIPES[sound].tones;
    float seconds = 0;
    for (int i = 0; i < TONES_MAX; i++) {
        seconds = fmaxf(seconds, tones[i].start + tones[i].seconds);
    }
    Tape tape = tape_create(seconds + RELEASE_SECONDS);
    for (int i = 0; i < TONES_MAX && tones[i].gain > 0; i++) {
        tape_add_tone(&tape, &tones[i]);
    }
    tape_set_peak(&tape, RECIPES[sound].peak);
    return tape;
}
