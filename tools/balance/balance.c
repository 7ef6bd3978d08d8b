#include "tools/balance/balance.h"

#include <unistd.h>

#include "base/check.h"
#include "config/flags.h"
#include "config/value.h"
#include "tools/balance/study.h"

#define COMMAND "ratsnake-sim balance"

enum { EFFORT_MAX = 10000 };

static const char *const STUDY_NAMES[] = {
    "catch_rates", "rounds", "latecomers", "survival", "waves", "tactics", "drama", "teams", NULL};

static const struct {
    void (*run)(const Study *study, Report *report);
    Mode mode;
    int32_t edition; /* the first that has its goals */
} STUDIES[] = {
    {study_catch_rates, MODE_HUNT, 1}, {study_rounds, MODE_HUNT, 1},
    {study_latecomers, MODE_HUNT, 1},  {study_survival, MODE_SURVIVAL, 1},
    {study_waves, MODE_WAVES, 1},      {study_tactics, MODE_HUNT, 2},
    {study_drama, MODE_HUNT, 2},       {study_teams, MODE_WAVES, 2},
};

_Static_assert(COUNT_OF(STUDY_NAMES) == COUNT_OF(STUDIES) + 1, "every study has a name");

typedef struct BalanceRequest {
    Study study;
    uint32_t only;
    bool has_only, json, check;
} BalanceRequest;

typedef struct StudyProgress {
    const char *study;
    uint32_t percent;
} StudyProgress;

static bool is_chosen(const BalanceRequest *request, size_t study) {
    int32_t edition = rule_changes_apply(&request->study.rules, EDITION_NEWEST).edition;
    return request->has_only ? request->only == study : STUDIES[study].edition <= edition;
}

static bool set_rule(void *context, const char *setting, Error *error) {
    Assignment rule;
    return value_parse_assignment(setting, "rules", &rule, error) &&
           rule_changes_parse(context, rule.key, rule.value, error);
}

static bool check_rules(const BalanceRequest *request, Error *error) {
    Rules rules = rule_changes_apply(&request->study.rules, EDITION_NEWEST);
    Rules usual = rules_default();
    if (rules.mode != usual.mode || rules.seats != usual.seats || rules.bots != usual.bots) {
        return error_set(error, "mode, seats and bots cannot be set: each study has its own");
    }
    for (size_t i = 0; i < COUNT_OF(STUDIES); i++) {
        Rules played = study_rules(&request->study, STUDIES[i].mode, MATCH_SEATS);
        if (is_chosen(request, i) && !rules_check(&played, error)) {
            return false;
        }
    }
    return true;
}

static void show_progress(void *context, uint32_t done, uint32_t total) {
    StudyProgress *progress = context;
    uint32_t percent = done * 100 / total;
    if (done == 0 || percent != progress->percent) {
        fprintf(stderr, "\r%s: %u%%\033[K", progress->study, percent);
        progress->percent = percent;
    }
}

static void run_studies(const BalanceRequest *request, Report *report) {
    StudyProgress progress = {0};
    Study study = request->study;
    study.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    study.context = &progress;
    for (size_t i = 0; i < COUNT_OF(STUDIES); i++) {
        if (is_chosen(request, i)) {
            progress.study = STUDY_NAMES[i];
            STUDIES[i].run(&study, report);
        }
    }
    if (study.progress) {
        fputs("\r\033[K", stderr);
    }
}

static bool parse_request(BalanceRequest *request, int argc, char **argv, int *status) {
    Study *study = &request->study;
    const Flag flags[] = {
        {"seed", "N", "The seed that decides every match (1).", .whole64 = &study->seed},
        {"only", "STUDY",
         "Run only catch_rates, rounds, latecomers, survival, waves, tactics, drama or teams.",
         .choice = &request->only, .choices = STUDY_NAMES, .given = &request->has_only},
        {"set", "rules.KEY=VALUE", "Try another value for a rule. May be repeated.",
         .each = set_rule, .context = &study->rules},
        {"effort", "PERCENT", "Play this share of the usual number of matches.",
         .whole = &study->effort, .min = 1, .max = EFFORT_MAX},
        {"json", NULL, "Print JSON in place of the table.", .on = &request->json},
        {"check", NULL, "Exit with 1 if a goal is missed.", .on = &request->check},
    };
    const Usage usage = {
        .name = COMMAND,
        .summary = "Has bots play many matches, and shows each figure beside its goal.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
    };
    Arguments arguments;
    return flags_parse(&usage, argc, argv, &arguments, status);
}

int balance_command(int argc, char **argv) {
    BalanceRequest request = {.study = {.seed = 1, .effort = 100}};
    int status;
    if (!parse_request(&request, argc, argv, &status)) {
        return status;
    }
    Error error;
    if (!check_rules(&request, &error)) {
        return flags_report(COMMAND, &error, EXIT_BAD_INPUT);
    }
    Report report = {.seed = request.study.seed};
    run_studies(&request, &report);
    if (request.json) {
        report_write_json(&report, stdout);
    } else {
        report_write_table(&report, stdout);
    }
    return request.check && report_goals_missed(&report) > 0 ? EXIT_FAILED : EXIT_OK;
}
