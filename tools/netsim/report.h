/* Prints a tally. */
#pragma once

#include "tools/netsim/tally.h"

void report_print_json(Tally *tally);
void report_print_table(Tally *tally);
