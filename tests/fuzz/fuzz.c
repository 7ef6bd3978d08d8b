#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "os/file.h"
#include "tests/fixed_chance.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PIECES_MAX = 256 };

static const uint8_t SEPARATOR[] = {0xF1, '|', '|', 0x1F};
static const char SEEDS_FLAG[] = "--seeds=";

static const char *seed_folder;
static FILE *seed_file;

bool pieces_next(Pieces *pieces) {
    free((void *)pieces->body.data);
    Bytes rest = pieces->rest;
    if (rest.size == 0 || pieces->count++ == PIECES_MAX) {
        return false;
    }
    const uint8_t *start = rest.data + 1;
    const uint8_t *end = rest.data + rest.size;
    const uint8_t *separator = memmem(start, rest.size - 1, SEPARATOR, sizeof SEPARATOR);
    size_t size = (size_t)((separator != NULL ? separator : end) - start);
    const uint8_t *next = separator != NULL ? separator + sizeof SEPARATOR : end;
    uint8_t *copy = malloc(size);
    CHECK(copy != NULL);
    pieces->tag = rest.data[0];
    pieces->body = (Bytes){memcpy(copy, start, size), size};
    pieces->rest = (Bytes){next, (size_t)(end - next)};
    return true;
}

uint8_t bytes_at(Bytes bytes, size_t index) {
    return index < bytes.size ? bytes.data[index] : 0;
}

char *bytes_to_text(Bytes bytes) {
    char *text = strndup((const char *)bytes.data, bytes.size);
    CHECK(text != NULL);
    return text;
}

Bytes bytes_of_text(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

void check_one_clean_line(const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    while (*at != '\0') {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate(at, -1, &character);
        CHECK(size > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC);
        at += size;
    }
}

void seed_add(Bytes bytes) {
    static unsigned number;
    if (seed_file == NULL) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s/seed-%u", seed_folder, number++);
        seed_file = fopen(path, "wb");
        CHECK(seed_file != NULL);
    }
    CHECK(bytes.size == 0 || fwrite(bytes.data, bytes.size, 1, seed_file) == 1);
}

void seed_end_piece(void) {
    seed_add((Bytes){SEPARATOR, sizeof SEPARATOR});
}

void seed_add_piece(unsigned tag, Bytes body) {
    seed_add((Bytes){&(uint8_t){(uint8_t)tag}, 1});
    seed_add(body);
    seed_end_piece();
}

void seed_add_byte_piece(unsigned tag, uint8_t body) {
    seed_add_piece(tag, (Bytes){&body, 1});
}

void seed_finish(void) {
    CHECK(fclose(seed_file) == 0);
    seed_file = NULL;
}

void seed_write(Bytes bytes) {
    seed_add(bytes);
    seed_finish();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    fixed_chance_start();
    if (*argc == 2 && strncmp((*argv)[1], SEEDS_FLAG, strlen(SEEDS_FLAG)) == 0) {
        seed_folder = (*argv)[1] + strlen(SEEDS_FLAG);
        fuzz_write_seeds();
        exit(EXIT_OK);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fixed_chance_start(); /* so that a finding can be run again */
    fuzz_one((Bytes){data, size});
    return 0;
}
