#include "client/app/launch.h"

#include "base/check.h"
#include "base/text.h"
#include "client/app/ui/phrase.h"
#include "client/app/window.h"
#include "config/flags.h"

#define AFTER_SECONDS_MAX 86400.0

/* What the flags say, before it is checked as a whole. */
typedef struct Given {
    const char *address, *room, *party, *password;
    bool solo, check_display, has_mode, has_difficulty, has_bots, has_after;
} Given;

static bool check_combination(const Launch *launch, const Given *given, Error *error) {
    const struct {
        bool given;
        const char *flag;
        bool is_met;
        const char *need;
    } needs[] = {
        {given->room != NULL, "--room", given->address != NULL, "a server's address"},
        {given->party != NULL, "--party", given->address != NULL, "a server's address"},
        {given->password != NULL, "--password", given->address != NULL, "a server's address"},
        {launch->join.spectate, "--spectate", given->address != NULL, "a server's address"},
        {given->has_mode, "--mode", given->solo, "--solo"},
        {given->has_difficulty, "--difficulty", given->solo, "--solo"},
        {given->has_bots, "--bots", given->solo, "--solo"},
        {launch->solo.seeded, "--seed", given->solo, "--solo"},
        {given->has_after, "--after", launch->screenshot != NULL, "--screenshot"},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].given && !needs[i].is_met) {
            return error_set(error, "%s needs %s", needs[i].flag, needs[i].need);
        }
    }
    if ((given->address != NULL) + given->solo + (launch->replay != NULL) > 1) {
        return error_set(error, "give only one of an address, --solo and --replay");
    }
    return true;
}

static bool copy_flag(char *field, size_t size, const char *flag, const char *value, Error *error) {
    return !value || text_copy(field, size, value) ||
           error_set(error, "%s takes at most %zu bytes", flag, size - 1);
}

static bool plan_join(JoinPlan *join, const Given *given, Error *error) {
    GivenAddress address;
    if (!address_parse(given->address, &address, error)) {
        return false;
    }
    address.spectate |= join->spectate;
    *join = plan_of_address(&address);
    return copy_flag(join->room, sizeof join->room, "--room", given->room, error) &&
           party_take_flag(given->party, join->room, join->party, &join->opens_party, error) &&
           copy_flag(join->password, sizeof join->password, "--password", given->password, error);
}

/* The saved settings play no part, so that a command means the same on every machine. */
static bool plan_solo(SoloPlan *solo, const Given *given, Error *error) {
    if (!given->has_bots) {
        solo->bots = mode_info(solo->mode)->solo_bots;
    }
    return solo->bots <= solo_bots_max(solo->mode) ||
           error_set(error, "--bots: %s has room for at most %u", mode_name(solo->mode),
                     solo_bots_max(solo->mode));
}

static bool plan(Launch *launch, const Given *given, Error *error) {
    if (given->address) {
        launch->kind = LAUNCH_JOIN;
        return plan_join(&launch->join, given, error);
    }
    if (given->solo) {
        launch->kind = LAUNCH_SOLO;
        return plan_solo(&launch->solo, given, error);
    }
    launch->kind = launch->replay ? LAUNCH_REPLAY : LAUNCH_MENU;
    return true;
}

static Phrase describe_modes(Mode usual) {
    Phrase words = {""};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        const char *after = mode + 1 == MODE_COUNT ? "." : mode + 2 == MODE_COUNT ? " or " : ", ";
        words = phrase("%s%s%s%s", words.text, mode_name(mode),
                       mode == usual ? " (the default)" : "", after);
    }
    return words;
}

static Phrase describe_bots(void) {
    Phrase words = {"How many bots play too: by default "};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        if (mode_info(mode)->solo_bots > 0) {
            words = phrase("%s%u in %s, ", words.text, mode_info(mode)->solo_bots, mode_name(mode));
        }
    }
    return phrase("%selse none.", words.text);
}

bool launch_parse(int argc, char **argv, Launch *launch, int *status) {
    *launch =
        (Launch){.solo = {.mode = (uint32_t)rules_default().mode, .difficulty = DIFFICULTY_NORMAL},
                 .screenshot_after = 1};
    Given given = {0};
    SoloPlan *solo = &launch->solo;
    const Phrase modes = describe_modes(solo->mode), bots = describe_bots();
    const Flag flags[] = {
        {"name", "NAME", "Play under this name, for this run only.", .text = &launch->name},
        {"room", "ROOM", "Join this room instead of quick play.", .text = &given.room},
        {"party", "CODE", "Join this party, or with new open one.", .text = &given.party},
        {"password", "TEXT", "The server's or the room's password.", .text = &given.password},
        {"spectate", NULL, "Watch without taking a seat.", .on = &launch->join.spectate},
        {"solo", NULL, "Play on this computer, with no network.", .on = &given.solo},
        {"mode", "MODE", modes.text, .choice = &solo->mode, .choices = MODE_NAMES,
         .given = &given.has_mode},
        {"difficulty", "LEVEL", "easy, normal (the default), hard or frenzy.",
         .choice = &solo->difficulty, .choices = DIFFICULTY_NAMES, .given = &given.has_difficulty},
        {"bots", "N", bots.text, .whole = &solo->bots, .max = SOLO_BOTS_MAX,
         .given = &given.has_bots},
        {"seed", "N", "Start the solo run from this seed.", .whole64 = &solo->seed,
         .given = &solo->seeded},
        {"replay", "FILE", "Watch a replay.", .text = &launch->replay},
        {"autopilot", NULL, "Let a bot steer.", .on = &launch->autopilot},
        {"screenshot", "FILE.png", "Save a frame, then exit.", .text = &launch->screenshot},
        {"after", "SECONDS", "When to save it: by default after 1 second.",
         .decimal = &launch->screenshot_after, .max = AFTER_SECONDS_MAX, .given = &given.has_after},
        {"check-display", NULL, "Only exit 0 if a display answers, and else 1.",
         .on = &given.check_display},
    };
    const Usage usage = {"ratsnake",
                         "[HOST[:PORT] | INVITE | LINK]",
                         "Hunt mice as a snake. With an address it joins that server, and with a "
                         "hub's link it finds one; with neither it opens the menu.",
                         flags,
                         COUNT_OF(flags),
                         .max_arguments = 1};
    Arguments arguments;
    if (!flags_parse(&usage, argc, argv, &arguments, status)) {
        return false;
    }
    given.address = arguments.count > 0 ? arguments.values[0] : NULL;
    Error error;
    if (!check_combination(launch, &given, &error) || !plan(launch, &given, &error)) {
        *status = flags_report(usage.name, &error, EXIT_BAD_INPUT);
        return false;
    }
    if (given.check_display) {
        *status = window_check_display(&error) ? 0 : flags_report(usage.name, &error, EXIT_FAILED);
        return false;
    }
    return true;
}
