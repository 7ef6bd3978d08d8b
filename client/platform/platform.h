/* The headers of this folder are all that the game asks of the system under it. Each subfolder
   implements them for one kind of system, and has the main loop. Unless it says so, no call waits
   for a network, a thread or another process. */
#pragma once

#include <SDL.h>

#include "client/link/uplink.h"
#include "client/platform/server_list.h"
#include "proto/io/address.h"

/* The menus leave out what is not offered, and then never call its functions. */
typedef struct PlatformOffers {
    bool hosting, lan_search, quit;
} PlatformOffers;

PlatformOffers platform_offers(void);

/* How far in from each edge of the window something may cover it, in the window's points, which
   in a browser are CSS pixels: a notch, round corners, a home bar, or an on-screen keyboard. */
typedef struct Insets {
    float top, right, bottom, left;
} Insets;

Insets platform_insets(void);

/* Whether a finger is the likeliest device, before any has been used. */
bool platform_prefers_touch(void);

void platform_set_full_screen(SDL_Window *window, bool full_screen);

/* The server or the hub that served a page, or NULL where the player may name any. The title's Play
   joins it, and "Join a game" goes straight to its rooms or its servers. */
const ListedServer *platform_home(void);

/* The home's URL if it is a hub, and else NULL. A page can then reach the hub's members. */
const char *platform_home_hub(void);

/* Leaves the game for that http or https page. Only where there is a home. */
void platform_open_page(const char *url);

/* The link by which friends get there, for the caller to free(); NULL if there is no home. */
char *platform_home_link(void);

/* By whichever kind of link this system has. The link of `def` is filled in here. The invite and
   the site are as seat_finder_init takes them. */
Uplink *platform_connect(const WebSite *site, const Invite *invite, ClientDef def);

bool platform_copy_text(const char *text);

/* The clipboard's text, which may be empty, for the caller to free(). */
char *platform_paste_text(void);

typedef struct PlatformField {
    const char *name, *placeholder, *text;
    bool secret;
    SDL_FRect box; /* where the text goes, in shares of the window's width and height */
    float letters; /* the font's size, as a share of the window's height */

    /* How much of the box has scrolled out of its list, in shares of the box's height. */
    float cut_above, cut_below;
} PlatformField;

/* Lays the system's own text field, with its on-screen keyboard, over the one that has the focus,
   for this frame. It draws the text and the caret, and keeps the keys that edit. Returns the text
   as the player has left it, of any length, for the caller to free(); or NULL if the system has no
   such field, and the game's own must do the work. */
char *platform_edit_text(PlatformField field);

/* Writes what has been drawn and not yet presented, as a PNG file. */
bool platform_save_screenshot(SDL_Renderer *renderer, const char *path, Error *error);
