/* A canvas shows a test nothing but pixels, so this says what is on it. */
#pragma once

#include "client/app/app.h"

/* For the caller to free(). A line each, with tabs between the words:

       link      the carrier, if there is one yet
       snapshot  the newest tick that has arrived
       widget    its name; its x, y, width and height, as shares of the page; and which way its
                 list must scroll to show it: 1 for down, -1 for up, or 0 */
char *probe_describe(const App *app);
