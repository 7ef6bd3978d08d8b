/* The headers of this folder are all that the game asks of the system under it. Each subfolder
   implements them for one kind of system, and has the main loop. Unless it says so, no call waits
   for a network, a thread or another process. */
#pragma once

#include <SDL.h>

#include "client/link/uplink.h"
#include "proto/io/address.h"

/* The menus leave out what is not offered, and then never call its functions. */
typedef struct PlatformOffers {
    bool hosting, lan_search, quit;
} PlatformOffers;

PlatformOffers platform_offers(void);

/* By whichever kind of link this system has. The link of `def` is filled in here. */
Uplink *platform_connect(const Invite *invite, ClientDef def);

bool platform_copy_text(const char *text);

/* The clipboard's text, which may be empty, for the caller to free(). */
char *platform_paste_text(void);

/* Writes what has been drawn and not yet presented, as a PNG file. */
bool platform_save_screenshot(SDL_Renderer *renderer, const char *path, Error *error);
