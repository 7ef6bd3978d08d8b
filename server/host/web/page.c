#include "server/host/web/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "server/host/web/page_files.h"

/* WebAssembly needs its own word, and no script or style may stand in the page itself. */
static const char POLICY[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' blob: data:; font-src 'self'; connect-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static const char *const CONTENT_TYPES[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".wasm", "application/wasm"},
    {".webmanifest", "application/manifest+json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".ttf", "font/ttf"},
    {".woff2", "font/woff2"},
    {".txt", "text/plain; charset=utf-8"},
};

static const char *content_type_of(const PageFile *file) {
    const char *ending = strrchr(file->name, '.');
    for (size_t i = 0; ending != NULL && i < COUNT_OF(CONTENT_TYPES); i++) {
        if (strcmp(ending, CONTENT_TYPES[i][0]) == 0) {
            return CONTENT_TYPES[i][1];
        }
    }
    return "application/octet-stream";
}

static const PageFile *find_file(const char *name) {
    const PageFile *file = PAGE_FILES;
    while (file->name != NULL && strcmp(file->name, name) != 0) {
        file++;
    }
    return file->name != NULL ? file : NULL;
}

bool page_is_built_in(void) {
    return find_file("index.html") != NULL;
}

HttpReply page_refusal(unsigned status, const char *sentence) {
    HttpReply reply = {status, "text/plain; charset=utf-8",
                       .headers = {{"Cache-Control", "no-store"}}};
    CHECK(asprintf(&reply.body, "%s\n", sentence) >= 0);
    return reply;
}

/* `escape` is how a character is written by its number. */
static void write_as_text(FILE *out, const char *text, const char *escape) {
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        fprintf(out, *at < ' ' || strchr("<>&\"'\\", *at) != NULL ? escape : "%c", *at);
    }
}

/* These are small, and never cached, so an upgraded server is asked for its own files. */
static HttpReply fill_in(const PageFile *file, PageWords words, const char *escape) {
    if (file == NULL) {
        return page_refusal(HTTP_UNAVAILABLE, "This server was built without the game's page. Its "
                                              "operator can add that with ./run web.");
    }
    const char *const blanks[][2] = {{"@BUILD@", PAGE_BUILD},
                                     {"@NAME@", words.name},
                                     {"@URL@", words.url},
                                     {"@LOCKED@", words.has_password ? "yes" : "no"},
                                     {"@HUB@", words.is_hub ? "yes" : "no"}};
    HttpReply reply = {HTTP_OK, content_type_of(file),
                       .headers = {{"Cache-Control", "no-cache"},
                                   {"Content-Security-Policy", POLICY},
                                   {"Referrer-Policy", "no-referrer"}}};
    size_t size;
    FILE *out = open_memstream(&reply.body, &size);
    CHECK(out != NULL);
    for (const char *at = (const char *)file->bytes; *at != '\0';) {
        size_t blank = 0;
        while (blank < COUNT_OF(blanks) &&
               strncmp(at, blanks[blank][0], strlen(blanks[blank][0])) != 0) {
            blank++;
        }
        size_t length =
            blank < COUNT_OF(blanks) ? strlen(blanks[blank][0]) : 1 + strcspn(at + 1, "@");
        if (blank < COUNT_OF(blanks)) {
            write_as_text(out, blanks[blank][1], escape);
        } else {
            fwrite(at, 1, length, out);
        }
        at += length;
    }
    fclose(out);
    return reply;
}

static bool accepts_gzip(const HttpRequest *request) {
    const char *accepted = http_header(request, "Accept-Encoding");
    const char *gzip = accepted != NULL ? strcasestr(accepted, "gzip") : NULL;
    if (gzip == NULL) {
        return false;
    }
    const char *weight = gzip + strcspn(gzip, "=,");
    return *weight != '=' || strtod(weight + 1, NULL) > 0;
}

static HttpReply send_file(const HttpRequest *request, const PageFile *file) {
    bool gzipped = accepts_gzip(request) && file->gzipped_size < file->size;
    return (HttpReply){
        HTTP_OK,
        content_type_of(file),
        .constant = gzipped ? file->gzipped : file->bytes,
        .size = gzipped ? file->gzipped_size : file->size,
        .headers = {{"Cache-Control", "public, max-age=31536000, immutable"},
                    {"Content-Security-Policy", POLICY},
                    {"Vary", "Accept-Encoding"},
                    {"X-Unpacked-Length", file->size_text},
                    {gzipped ? "Content-Encoding" : NULL, "gzip"}},
    };
}

HttpReply page_reply(const HttpRequest *request, PageWords words) {
    const char *path = request->path;
    if (strcmp(path, "/") == 0 || strcmp(path, "/play") == 0) {
        return fill_in(find_file("index.html"), words, "&#%d;");
    }
    if (strcmp(path, "/manifest.webmanifest") == 0) {
        return fill_in(find_file(path + 1), words, "\\u%04x");
    }
    char folder[64];
    size_t length = (size_t)snprintf(folder, sizeof folder, "/files/%s/", PAGE_BUILD);
    const PageFile *file = strncmp(path, folder, length) == 0 ? find_file(path + length) : NULL;
    return file != NULL ? send_file(request, file)
                        : page_refusal(HTTP_NOT_FOUND, "There is no such page.");
}
