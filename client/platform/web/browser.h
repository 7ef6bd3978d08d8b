/* The border between C and the page's JavaScript. Text is UTF-8, and a `char *` or `void *` that
   is returned is the caller's to free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/check.h"

/* The body of a function that the menus never call, because platform_offers leaves it out. */
#define NOT_OFFERED() check_failed("a browser does not offer this", __FILE__, __LINE__)

/* What the page calls. main.c has these. */

/* False if the game cannot start, having said why on standard error. */
bool web_start(void);
void web_frame(void);

/* The browser's Back does what Escape does, in the next frame, on every screen but the title. */
bool web_can_go_back(void);
void web_go_back(void);

/* The page is hidden, and may be discarded without another word. */
void web_save(void);

/* The page is going away. No call may follow. */
void web_leave(void);

/* A canvas shows a test nothing but pixels, so this says what is on it. The text lasts until the
   next call, and has a line for each of these, with tabs between the words:

       link      the carrier, if there is one yet
       snapshot  the newest tick that has arrived
       widget    its name; its x, y, width and height, as shares of the page; and which way its
                 list must scroll to show it: 1 for down, -1 for up, or 0
       text      words that the top screen shows */
const char *web_describe(void);

/* What the page offers. imports.js passes each call to a module of page/. */

/* main.js. A value of the link that led to /play, or NULL. */
char *browser_query(const char *key);
bool browser_goes_straight_in(void);
char *browser_server_name(void);
char *browser_server_host(void);
char *browser_server_link(void);
uint16_t browser_server_port(void);
bool browser_server_is_locked(void);
bool browser_server_is_hub(void);

/* Leaves for another page, if its URL is of http or https. */
void browser_open_page(const char *url);

/* A sentence for the player, and the place of a replay that they dropped or picked; or NULL. */
char *browser_take_notice(void);
char *browser_take_replay(void);

bool browser_copy_text(const char *text);

/* screen.js. The sides are top, right, bottom and left, in CSS pixels. */
void browser_insets(float sides[4]);
bool browser_prefers_touch(void);
void browser_set_full_screen(bool full_screen);

/* True from the request until it is refused or the player leaves full screen. */
bool browser_is_full_screen(void);

/* files.js: small files, each under its place. A change returns NULL, or why it failed. */
bool browser_file_has(const char *place);
void *browser_file_read(const char *place, size_t *size);
char *browser_file_write(const char *place, const void *bytes, size_t size);
void browser_file_remove(const char *place);
void browser_export_player(void);
void browser_import_player(void);

/* replays.js. Appending returns false if this replay alone would be over the limit. */
bool browser_replay_append(const char *place, const uint8_t *bytes, size_t size, size_t limit);
bool browser_replay_has(const char *place);
size_t browser_replay_read(const char *place, double offset, uint8_t *bytes, size_t size);

/* The place of the replay with that number, and its time in seconds since 1970; or NULL. */
char *browser_replay_at(uint32_t index, double *time);
void browser_replay_download(const char *place);
void browser_replay_pick(void);

/* calls.js: calls to the page's own site. `json` is NULL for a GET. A call's number is never 0. */
uint32_t browser_call_start(const char *route, const char *json, uint32_t timeout_ms,
                            uint32_t reply_max);

/* NULL until it is over, and then its body. `numbers` gets the status, which is 0 if nothing
   answered, and the seconds of Retry-After. */
char *browser_call_take(uint32_t call, uint32_t numbers[2]);
void browser_call_end(uint32_t call);

/* ping.js: the round trip to a member of the page's hub, as HOST:PORT. The first gives 0 while it
   has its hands full, and else the ping's number. The second gives its milliseconds. */
enum { BROWSER_PING_PENDING = -1, BROWSER_PING_NONE = -2 };

uint32_t browser_ping_start(const char *member);
int32_t browser_ping_take(uint32_t ping);

/* link.js: connections to the server that served the page, or to a member of the hub that did. A
   link's number is never 0. */
typedef enum BrowserLinkEvent {
    BROWSER_LINK_NOTHING,
    BROWSER_LINK_CONTROL,
    BROWSER_LINK_STATE,
    BROWSER_LINK_OPENED_WEBRTC,
    BROWSER_LINK_OPENED_WEBSOCKET,
    BROWSER_LINK_LOST, /* the bytes are a sentence, or none */
} BrowserLinkEvent;

/* Says where the player is going, for a page that has to reload itself to come back there. */
void browser_note_destination(const char *member, const char *room, const char *party,
                              bool opens_party, bool spectate, const char *plan);

/* Leaves for that hub's page, with the same destination. */
void browser_go_to_hub(const char *url);

/* `member` is HOST:PORT, or empty for the page's own server. */
uint32_t browser_link_open(const char *member);
void browser_link_send(uint32_t link, uint32_t channel, const uint8_t *packet, size_t size);
void browser_link_close(uint32_t link);

/* `size` is the room in `bytes`, and becomes how many there are. What is longer is cut. */
BrowserLinkEvent browser_link_next(uint32_t link, uint8_t *bytes, size_t *size);

/* text.js. `rgba` is an area of the line, whose corner is at x and y from the line's start. */
double browser_text_width(const char *text, size_t length, int pixels, bool bold);
void browser_text_draw(const char *text, int pixels, bool bold, uint32_t rgb, int outline, int x,
                       int y, int width, int height, void *rgba);

/* field.js: the one real text field, for this frame. `box` is x, y, width, height and the size of
   the letters, as shares of the page; then the shares of its own height that are cut off above and
   below. It returns the text as the player has left it. */
char *browser_field_edit(const char *name, const char *placeholder, const char *text, bool secret,
                         const float box[7]);
