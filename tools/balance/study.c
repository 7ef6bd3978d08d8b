#include "tools/balance/study.h"

uint32_t study_matches(const Study *study, uint32_t usual) {
    return max_u32(usual * study->effort / 100, 1);
}

Rules study_rules(const Study *study, Mode mode, int32_t seats) {
    RuleChanges changes = study->rules;
    rule_changes_set(&changes, "mode", (int32_t)mode);
    Rules rules = rule_changes_apply(&changes, EDITION_NEWEST);
    rules.seats = seats;
    rules.bots = 0;
    return rules;
}

uint64_t study_begin_match(const Study *study, uint32_t index, uint32_t total) {
    if (study->progress) {
        study->progress(study->context, index, total);
    }
    Random random = random_seeded(study->seed, index);
    return random_u64(&random);
}
