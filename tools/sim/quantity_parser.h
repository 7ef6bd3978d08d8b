/* Gives a path such as `ada.length` its meaning, which takes the names of a trace's fields. */
#pragma once

#include "scenario/expectation.h"

/* The quantity starts zeroed, and the text is cut up. */
bool quantity_parse(Quantity *quantity, char *text, const MatchScript *def, Error *error);

/* Refuses a word that the quantity can never hold: a misspelt one would pass unnoticed after !=. */
bool quantity_check_word(const Quantity *quantity, const char *text, const MatchScript *def,
                         Error *error);

/* The text without the blanks around it. */
char *phrase_trim(char *text);

/* Ends `text` at the mark, and returns what follows that, or NULL if there is none. */
char *phrase_cut(char *text, const char *mark);
