/* A server's and a hub's settings. The first piece is the file, and each later one a variable or a
 * --set. */
#include <stdlib.h>
#include <string.h>

#include "server/host/settings/config.h"
#include "tests/fuzz/fuzz.h"

enum { EXTRAS_MAX = 8, AS_VARIABLE = 0, AS_FLAG = 1 };

static char *print(const HostConfig *config) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    CHECK(file != NULL);
    if (config != NULL) {
        config_print(config, file);
    } else {
        config_print_example(PROGRAM_SERVER, file);
    }
    fclose(file);
    return text;
}

static void load(ConfigSources *sources) {
    Error error = {""};
    sources->skip_secret_files = true;
    HostConfig *config = config_load(sources, &error);
    if (config == NULL) {
        CHECK(error.text[0] != '\0');
        return;
    }
    if (config->program == PROGRAM_SERVER) {
        config_game_address(config);
    }
    config_trusted_proxies(config);
    config_admin_address(config);
    CHECK(rules_check(&config->game.rules, &error));
    for (uint32_t i = 0; i < config->game.room_count; i++) {
        CHECK(rules_check(&config->game.rooms[i].rules, &error));
    }
    free(print(config));
    free(config);
}

static void load_to_find_server(ConfigSources sources) {
    sources.skip_secret_files = sources.only_to_find_server = true;
    HostConfig *config = config_load(&sources, &(Error){0});
    if (config != NULL) {
        config_admin_address(config);
    }
    free(config);
}

void fuzz_one(Bytes input) {
    char *variables[EXTRAS_MAX + 1] = {NULL};
    ConfigOverride overrides[EXTRAS_MAX];
    ConfigSources sources = {.text = "", .environment = variables, .overrides = overrides};
    size_t variable_count = 0;
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        if (pieces.count == 1) {
            sources.text = (const char *)input.data + 1;
            sources.text_size = pieces.body.size;
        } else if (pieces.tag % 2 == AS_VARIABLE && variable_count < EXTRAS_MAX) {
            variables[variable_count++] = bytes_to_text(pieces.body);
        } else if (sources.override_count < EXTRAS_MAX) {
            overrides[sources.override_count++] =
                (ConfigOverride){"--set", NULL, bytes_to_text(pieces.body)};
        }
    }
    for (sources.program = PROGRAM_SERVER; sources.program <= PROGRAM_HUB; sources.program++) {
        load(&sources);
        load_to_find_server(sources);
    }
    for (size_t i = 0; i < variable_count; i++) {
        free(variables[i]);
    }
    for (size_t i = 0; i < sources.override_count; i++) {
        free((void *)overrides[i].value);
    }
}

static void seed_file(const char *text) {
    seed_add_piece(0, bytes_of_text(text));
    seed_add_piece(AS_VARIABLE, bytes_of_text("RATSNAKE_ROOM_BIG_DEN_ROUND_SECONDS=90"));
    seed_add_piece(AS_VARIABLE, bytes_of_text("RATSNAKE_SERVER_PORT=udp://127.0.0.1:7287"));
    seed_add_piece(AS_VARIABLE, bytes_of_text("RATSNAKE_ADMIN_TOKEN_FILE=token"));
    seed_add_piece(AS_FLAG, bytes_of_text("room.den.snake_speed=200.5"));
    seed_add_piece(AS_FLAG, bytes_of_text("server.public_address=localhost:7000"));
    seed_finish();
}

void fuzz_write_seeds(void) {
    Error error;
    HostConfig *defaults = config_load(&(ConfigSources){0}, &error);
    char *texts[] = {print(defaults), print(NULL)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        seed_file(texts[i]);
        free(texts[i]);
    }
    free(defaults);
    seed_add_piece(0, bytes_of_text("[hub]\nopen = on\nagones_fleet = a\n[web]\nbind = ::1\n"));
    seed_add_piece(AS_VARIABLE, bytes_of_text("RATSNAKE_HUB_URL=https://a.example/b"));
    seed_finish();
    seed_file("[server]\nname = \"\"\"\\x22a' ;\"\"\"\ndata_dir = ~/d\npassword = a ;b\n");
    seed_file("\xEF\xBB\xBF[Server]\r\n  Name = \" a ; b \" # c\r\nrecord: yes\r\n"
              "[room.Den]\r\nmode = waves\r\npassword = 'x'\r\n[log]\r\nformat = json\r\n");
}
