/* One row for each kind of creature. Its place is its number on the wire and in files, so a new one
   goes last. The row MOUSE defines CREATURE_MOUSE. `prey` and `share` are described in species.h,
   and the rest are factors on a mouse's numbers, in thousandths. */
#pragma once

/* clang-format off */
#define EACH_SPECIES(X)                                                               \
    /* kind   name      prey   share  speed  awareness  length  hunger  points */     \
    X(MOUSE,  "mouse",  true,  7,     1000,  1000,      1000,   1000,   1000)         \
    X(VOLE,   "vole",   true,  2,     600,   1000,      1500,   2000,   600)          \
    X(TOAD,   "toad",   true,  1,     400,   500,       500,    -500,   1000)         \
    X(WEASEL, "weasel", false, 0,     1000,  1000,      1000,   1000,   3000)
/* clang-format on */
