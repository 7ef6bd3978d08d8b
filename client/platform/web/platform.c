#include "client/platform/platform.h"

#include <stdlib.h>

#include "base/text.h"
#include "client/platform/hosting.h"
#include "client/platform/server_list.h"
#include "client/platform/web/browser.h"
#include "proto/control/words.h"

PlatformOffers platform_offers(void) {
    return (PlatformOffers){0};
}

const ListedServer *platform_home(void) {
    static ListedServer home;
    if (home.reach != REACH_ANSWERED) {
        char *name = browser_server_name();
        char *host = browser_server_host();
        home = (ListedServer){.invite.port = browser_server_port(),
                              .reach = REACH_ANSWERED,
                              .has_password = browser_server_is_locked()};
        words_clean_line(home.name, sizeof home.name, name);
        text_copy(home.invite.host, sizeof home.invite.host, host);
        free(name);
        free(host);
    }
    return &home;
}

char *platform_home_link(void) {
    return browser_server_link();
}

const char *platform_home_hub(void) {
    static char *url;
    if (!url && browser_server_is_hub()) {
        url = browser_server_link();
    }
    return url;
}

void platform_open_page(const char *url) {
    browser_open_page(url);
}

Insets platform_insets(void) {
    float sides[4];
    browser_insets(sides);
    return (Insets){sides[0], sides[1], sides[2], sides[3]};
}

bool platform_prefers_touch(void) {
    return browser_prefers_touch();
}

void platform_set_full_screen(SDL_Window *window, bool full_screen) {
    (void)window;
    browser_set_full_screen(full_screen);
}

char *platform_edit_text(PlatformField field) {
    const float box[] = {field.box.x,   field.box.y,     field.box.w,    field.box.h,
                         field.letters, field.cut_above, field.cut_below};
    return browser_field_edit(field.name, field.placeholder ? field.placeholder : "", field.text,
                              field.secret, box);
}

bool platform_copy_text(const char *text) {
    return browser_copy_text(text);
}

/* A page may not read the clipboard, but the player can paste into its text field. */
char *platform_paste_text(void) {
    return calloc(1, 1);
}

bool platform_save_screenshot(SDL_Renderer *renderer, const char *path, Error *error) {
    (void)renderer, (void)path, (void)error;
    NOT_OFFERED();
}

Hosting *hosting_create(void) {
    NOT_OFFERED();
}

void hosting_destroy(Hosting *hosting) {
    (void)hosting;
    NOT_OFFERED();
}

void hosting_start(Hosting *hosting, const HostingDef *def) {
    (void)hosting, (void)def;
    NOT_OFFERED();
}

void hosting_stop(Hosting *hosting) {
    (void)hosting;
    NOT_OFFERED();
}

void hosting_update(Hosting *hosting, Microseconds now) {
    (void)hosting, (void)now;
    NOT_OFFERED();
}

const Invite *hosting_invite(const Hosting *hosting) {
    (void)hosting;
    NOT_OFFERED();
}

const char *hosting_failure(const Hosting *hosting) {
    (void)hosting;
    NOT_OFFERED();
}

const HostedPage *hosting_page(const Hosting *hosting) {
    (void)hosting;
    NOT_OFFERED();
}
