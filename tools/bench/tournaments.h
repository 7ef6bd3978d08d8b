/* How many times faster than real time tournaments run. */
#pragma once

#include "base/error.h"

/* Prints a row for each field of bots. False if a tournament failed, or a bot had a fault. */
bool tournaments_measure(const char *programs, const char *seeds, Error *error);
