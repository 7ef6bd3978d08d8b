#include "sim/mode_table.h"

#include "sim/rules.h"

static const ModeInfo MODE_HUNT_ROW = {
    .label = "Hunt",
    .blurb = "Five minutes, as many lives as it takes. The highest score wins.",
    .seats_max = SEATS_MAX,
    .solo_bots = 7,
    .timed = true,
    .respawns = true,
    .ranks_by = RANK_BY_SCORE,
};

static const ModeInfo MODE_SURVIVAL_ROW = {
    .label = "Survival",
    .blurb = "One life. Alone it is a run for the high score; in company, outlast all.",
    .seats_max = SEATS_MAX,
    .ranks_by = RANK_BY_SURVIVAL,
};

static const ModeInfo MODE_WAVES_ROW = {
    .label = "Waves",
    .blurb = "Together against the field, with shared lives, and weasels from wave 3.",
    .wraps = true,
    .seats_max = WAVES_SEATS_MAX,
    .is_team = true,
    .has_waves = true,
    .ranks_by = RANK_BY_SCORE,
};

const ModeInfo *mode_info(uint32_t mode) {
#define ROW_OF(id, name) &id##_ROW,
    static const ModeInfo *const rows[MODE_COUNT] = {EACH_MODE(ROW_OF)};
    static const ModeInfo other = {.label = "Other", .blurb = "", .seats_max = SEATS_MAX};
    return mode < MODE_COUNT ? rows[mode] : &other;
}
