/* A canvas shows a test nothing but pixels, so this says what is on it. */
#pragma once

#include "client/app/app.h"

/* For the caller to free(). A line each, with tabs between the words:

       link      the carrier, if there is one yet
       snapshot  the newest tick that has arrived
       widget    its name; its x, y, width and height, as shares of the page */
char *probe_describe(const App *app);
