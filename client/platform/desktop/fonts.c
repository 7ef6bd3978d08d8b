#include "client/platform/fonts.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "base/check.h"
#include "base/memory.h"

enum { SIZES_REMEMBERED = 4096, REPLACEMENT_CHARACTER = 0xFFFD };

static const char *const PATTERNS[2] = {"Quicksand Medium,Quicksand,sans-serif:medium",
                                        "Quicksand,sans-serif:bold"};

/* The scripts that must be named to be shaped. The first row stands for all the others. */
static const struct Script {
    int32_t first, last;
    const char *tag;
    bool right_to_left;
} SCRIPTS[] = {
    {0, 0, "Latn", false},           {0x0590, 0x05FF, "Hebr", true},
    {0x0600, 0x077F, "Arab", true},  {0x0900, 0x097F, "Deva", false},
    {0x0980, 0x09FF, "Beng", false}, {0x0A00, 0x0A7F, "Guru", false},
    {0x0A80, 0x0AFF, "Gujr", false}, {0x0B80, 0x0BFF, "Taml", false},
    {0x0C00, 0x0C7F, "Telu", false}, {0x0C80, 0x0CFF, "Knda", false},
    {0x0D00, 0x0D7F, "Mlym", false}, {0x0D80, 0x0DFF, "Sinh", false},
    {0x0E00, 0x0E7F, "Thai", false}, {0x1000, 0x109F, "Mymr", false},
    {0x1780, 0x17FF, "Khmr", false},
};

typedef struct Face {
    FcPattern *pattern;
    FcCharSet *characters;
    bool bold;
    TTF_Font *font; /* opened when first needed */
} Face;

struct Fonts {
    FcConfig *config;
    FcFontSet *sets[2];
    Face *faces; /* for each weight, the game's font and then ever less alike ones */
    uint32_t face_count, face_capacity;
    struct {
        uint64_t key;
        TextRunSize size;
    } sizes[SIZES_REMEMBERED];
};

static void add_faces(Fonts *fonts, bool bold) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)PATTERNS[bold]);
    FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcFontSet *set = FcFontSort(fonts->config, wanted, FcTrue, NULL, &result);
    FcPatternDestroy(wanted);
    fonts->sets[bold] = set;
    for (int i = 0; set && i < set->nfont; i++) {
        Face face = {.pattern = set->fonts[i], .bold = bold};
        FcBool has_outlines = FcFalse;
        FcPatternGetBool(face.pattern, FC_OUTLINE, 0, &has_outlines);
        FcPatternGetCharSet(face.pattern, FC_CHARSET, 0, &face.characters);
        if (has_outlines && face.characters) {
            fonts->faces = memory_reserve(fonts->faces, &fonts->face_capacity,
                                          fonts->face_count + 1, sizeof face);
            fonts->faces[fonts->face_count++] = face;
        }
    }
}

static TTF_Font *face_font(Face *face) {
    if (!face->font) {
        FcChar8 *file = NULL;
        int index = 0;
        FcPatternGetString(face->pattern, FC_FILE, 0, &file);
        FcPatternGetInteger(face->pattern, FC_INDEX, 0, &index);
        face->font = TTF_OpenFontIndex((const char *)file, 16, index);
        if (face->font) {
            TTF_SetFontHinting(face->font, TTF_HINTING_LIGHT_SUBPIXEL);
        }
    }
    return face->font;
}

Fonts *fonts_create(Error *error) {
    if (TTF_Init() != 0) {
        error_set(error, "cannot start drawing text: %s", TTF_GetError());
        return NULL;
    }
    Fonts *fonts = memory_new(1, sizeof *fonts);
    fonts->config = FcInitLoadConfigAndFonts();
    if (fonts->config) {
        add_faces(fonts, false);
        add_faces(fonts, true);
    }
    if (fonts->face_count == 0 || !face_font(&fonts->faces[0])) {
        error_set(error, "no font is installed; the game's own is Quicksand (fonts-quicksand)");
        fonts_destroy(fonts);
        return NULL;
    }
    return fonts;
}

void fonts_destroy(Fonts *fonts) {
    if (!fonts) {
        return;
    }
    for (uint32_t i = 0; i < fonts->face_count; i++) {
        TTF_CloseFont(fonts->faces[i].font);
    }
    if (fonts->config) {
        for (size_t i = 0; i < COUNT_OF(fonts->sets); i++) {
            if (fonts->sets[i]) {
                FcFontSetDestroy(fonts->sets[i]);
            }
        }
        FcConfigDestroy(fonts->config);
    }
    free(fonts->faces);
    free(fonts);
    TTF_Quit();
}

/* With no font for it, a character comes out as the first font's empty box. */
static int32_t face_for(const Fonts *fonts, int32_t character, bool bold) {
    for (uint32_t i = 0; i < fonts->face_count; i++) {
        const Face *face = &fonts->faces[i];
        if (face->bold == bold && FcCharSetHasChar(face->characters, (FcChar32)character)) {
            return (int32_t)i;
        }
    }
    return 0;
}

static int32_t script_of(int32_t character) {
    for (size_t i = 1; i < COUNT_OF(SCRIPTS) && character >= SCRIPTS[i].first; i++) {
        if (character <= SCRIPTS[i].last) {
            return (int32_t)i;
        }
    }
    return 0;
}

/* Returns the bytes taken. One that is not UTF-8 reads as the replacement character. */
static size_t decode(const char *text, size_t length, int32_t *character) {
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, character);
    if (size <= 0) {
        *character = REPLACEMENT_CHARACTER;
        return 1;
    }
    if (*character < ' ') {
        *character = ' ';
    }
    return (size_t)size;
}

/* Spaces are where lines break, and single digits spare the atlas a picture for each score. */
static bool stands_alone(int32_t character) {
    return character == ' ' || (character >= '0' && character <= '9');
}

static bool continues_run(const Fonts *fonts, const TextRun *run, int32_t character, bool bold) {
    if (character == ' ') {
        /* Words that read from the right only come out in order if they are shaped together. */
        return SCRIPTS[run->script].right_to_left;
    }
    return !stands_alone(character) && script_of(character) == run->script &&
           face_for(fonts, character, bold) == run->face;
}

size_t fonts_next_run(Fonts *fonts, const char *text, size_t length, bool bold, TextRun *run) {
    int32_t first = 0;
    size_t taken = decode(text, length, &first);
    *run = (TextRun){.face = face_for(fonts, first, bold), .script = script_of(first)};
    uint8_t *bytes = (uint8_t *)run->text;
    size_t used = (size_t)utf8proc_encode_char(first, bytes);
    while (!stands_alone(first) && taken < length && used + 4 < RUN_SIZE) {
        int32_t character = 0;
        size_t size = decode(text + taken, length - taken, &character);
        if (!continues_run(fonts, run, character, bold)) {
            break;
        }
        used += (size_t)utf8proc_encode_char(character, bytes + used);
        taken += size;
    }
    for (; used > 1 && bytes[used - 1] == ' '; taken--) {
        bytes[--used] = 0;
    }
    return taken;
}

static TTF_Font *font_set_up_for(Fonts *fonts, const TextRun *run) {
    TTF_Font *font = face_font(&fonts->faces[run->face]);
    if (font) {
        const struct Script *script = &SCRIPTS[run->script];
        TTF_SetFontOutline(font, run->outline);
        TTF_SetFontSize(font, run->pixels);
        TTF_SetFontScriptName(font, script->tag);
        TTF_SetFontDirection(font, script->right_to_left ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    }
    return font;
}

/* SDL_ttf measures ink, which may overhang the pen. Between two bars only the pen counts. */
static int advance_of(TTF_Font *font, const TextRun *run) {
    char fenced[RUN_SIZE + 2];
    SDL_snprintf(fenced, sizeof fenced, "|%s|", run->text);
    int whole = 0;
    int fence = 0;
    TTF_SizeUTF8(font, fenced, &whole, NULL);
    TTF_SizeUTF8(font, "||", &fence, NULL);

    /* The font's own space is too narrow for small text. */
    return SDL_max(whole - fence, run->text[0] == ' ' ? (run->pixels + 1) / 3 : 0);
}

TextRunSize fonts_measure(Fonts *fonts, const TextRun *run) {
    uint64_t key = XXH3_64bits(run, sizeof *run);
    size_t slot = key % SIZES_REMEMBERED;
    if (fonts->sizes[slot].key != key) {
        TextRunSize size = {0};
        TTF_Font *font = font_set_up_for(fonts, run);
        if (font) {
            size.width = advance_of(font, run);
            size.ascent = TTF_FontAscent(font);
        }
        fonts->sizes[slot].key = key;
        fonts->sizes[slot].size = size;
    }
    return fonts->sizes[slot].size;
}

SDL_Surface *fonts_render(Fonts *fonts, const TextRun *run) {
    TTF_Font *font = font_set_up_for(fonts, run);
    SDL_Color white = {255, 255, 255, 255};
    SDL_Surface *drawn = font ? TTF_RenderUTF8_Blended(font, run->text, white) : NULL;
    SDL_Surface *picture =
        drawn ? SDL_ConvertSurfaceFormat(drawn, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
    SDL_FreeSurface(drawn);
    return picture;
}
