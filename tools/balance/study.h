/* A study plays many matches of one kind and adds what it finds to a report. */
#pragma once

#include "tools/balance/match.h"
#include "tools/balance/report.h"

typedef struct Study {
    RuleChanges rules; /* each study sets the mode and the seats that it is about */
    uint64_t seed;
    uint32_t effort; /* the percentage of the usual number of matches */

    /* Called before each match, and may be NULL. */
    void (*progress)(void *context, uint32_t done, uint32_t total);
    void *context;
} Study;

/* One snake of each length against one mouse. */
void study_catch_rates(const Study *study, Report *report);

/* Whole rounds of trappers, chasers and a circler. */
void study_rounds(const Study *study, Report *report);

/* Trappers who join late, with and without griefers. */
void study_latecomers(const Study *study, Report *report);

/* The best bot, alone, until it dies. */
void study_survival(const Study *study, Report *report);
void study_waves(const Study *study, Report *report);

/* Rounds of eight snakes under rules with pens, nests and bounties: what each way to play earns, */
void study_tactics(const Study *study, Report *report);

/* how such a round goes, for bots and for a beginner, */
void study_drama(const Study *study, Report *report);

/* and how a team of four fares in Waves. */
void study_teams(const Study *study, Report *report);

/* At least one. */
uint32_t study_matches(const Study *study, uint32_t usual);

Rules study_rules(const Study *study, Mode mode, int32_t seats);

/* Reports progress, and gives the seed for that match. */
uint64_t study_begin_match(const Study *study, uint32_t index, uint32_t total);
