#include "client/platform/platform.h"

#include <SDL_image.h>
#include <string.h>

#include "base/check.h"
#include "client/link/enet_uplink.h"

PlatformOffers platform_offers(void) {
    return (PlatformOffers){.hosting = true, .lan_search = true, .quit = true};
}

Insets platform_insets(void) {
    return (Insets){0};
}

bool platform_prefers_touch(void) {
    return false;
}

void platform_set_full_screen(SDL_Window *window, bool full_screen) {
    SDL_SetWindowFullscreen(window, full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

const ListedServer *platform_home(void) {
    return NULL;
}

char *platform_home_link(void) {
    return NULL;
}

const char *platform_home_hub(void) {
    return NULL;
}

void platform_open_page(const char *url) {
    (void)url;
    check_failed("a desktop has no home", __FILE__, __LINE__);
}

Uplink *platform_connect(const WebSite *site, const Invite *invite, ClientDef def) {
    return enet_uplink_create(site, invite, def);
}

bool platform_copy_text(const char *text) {
    return SDL_SetClipboardText(text) == 0;
}

char *platform_paste_text(void) {
    char *clipboard = SDL_GetClipboardText();
    char *text = strdup(clipboard);
    CHECK(text);
    SDL_free(clipboard);
    return text;
}

char *platform_edit_text(PlatformField field) {
    (void)field;
    return NULL;
}

bool platform_save_screenshot(SDL_Renderer *renderer, const char *path, Error *error) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = image &&
                 SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, image->pixels,
                                      image->pitch) == 0 &&
                 IMG_SavePNG(image, path) == 0;
    if (!saved) {
        error_set(error, "cannot save the screenshot %s: %s", path, SDL_GetError());
    }
    SDL_FreeSurface(image);
    return saved;
}
