#include "server/hub/matchmaker.h"

#include <string.h>

#include "base/text.h"
#include "config/value.h"

/* Quick play leaves these free for each party's friends, for as long as there are others. */
enum { PLACES_PER_PARTY = 4 };

/* As on a server: everybody at an address may mistype once. Where addresses say nothing, all share
   one allowance. */
static const Rate WRONG_CODES_PER_ADDRESS = {SECONDS(10), 32};
static const Rate WRONG_CODES_IN_ALL = {SECONDS(1) / 2, 32};

void matchmaker_init(Matchmaker *matchmaker) {
    *matchmaker = (Matchmaker){.codes = {.directory = &matchmaker->directory}};
    promises_init(&matchmaker->promises, &matchmaker->directory);
}

void matchmaker_free(Matchmaker *matchmaker) {
    party_codes_free(&matchmaker->codes);
    promises_free(&matchmaker->promises);
    directory_free(&matchmaker->directory);
}

void matchmaker_expire(Matchmaker *matchmaker, Microseconds now) {
    promises_expire(&matchmaker->promises, now);
    party_codes_expire(&matchmaker->codes, now);
}

typedef struct WishWords {
    char mode[64], party[64];
    SeatWish wish;
} WishWords;

static const JsonField WISH_FIELDS[] = {
    {"mode", JSON_LINE, JSON_FIELD(WishWords, mode)},
    {"region", JSON_LINE, JSON_FIELD(WishWords, wish.region)},
    {"party", JSON_LINE, JSON_FIELD(WishWords, party)},
    {"opens_party", JSON_FLAG, JSON_FIELD(WishWords, wish.opens_party)},
    {"browser", JSON_FLAG, JSON_FIELD(WishWords, wish.browser)},
    {"from", JSON_LINE, JSON_FIELD(WishWords, wish.from)},
    {0},
};

bool seat_wish_read(const char *body, SeatWish *wish, Error *error) {
    WishWords words = {0};
    cJSON *json = cJSON_ParseWithOpts(body[0] != '\0' ? body : "{}", NULL, true);
    bool ok = json_read_fields(json, WISH_FIELDS, &words, error);
    cJSON_Delete(json);
    *wish = words.wish;
    wish->has_mode = words.mode[0] != '\0';
    bool is_new = text_equal_folded(words.party, "new");
    wish->opens_party |= is_new;
    return ok &&
           (!wish->has_mode || value_parse_choice(words.mode, MODE_NAMES, &wish->mode, error) ||
            error_prefix(error, "mode: ")) &&
           (is_new || words.party[0] == '\0' || party_code_parse(words.party, wish->party, error));
}

typedef struct SeatSearch {
    const SeatWish *wish;
    uint32_t party_size;     /* 0 for quick play */
    const ServerEntry *from; /* may be NULL */
    const char *region;
} SeatSearch;

static bool is_in_reach(const ServerEntry *server, const SeatWish *wish) {
    return !wish->browser || server->told.web_port != 0;
}

/* Promises fill the open rooms first, and then new ones. */
static bool has_unfilled_room(const ServerEntry *server) {
    const Vacancies *vacancies = &server->told.vacancies;
    return server->promised < vacancies->open_seats ||
           (server->promised - vacancies->open_seats) % vacancies->room_seats != 0;
}

/* Higher is better. Each condition outweighs all that follow it, and the last word is to pack
   people together, since an empty room is no fun. */
static uint32_t rate_server(const ServerEntry *server, uint32_t free, const SeatSearch *search) {
    const Heartbeat *told = &server->told;
    uint32_t party = search->party_size;
    uint32_t needed = (told->vacancies.parties + (party > 0)) * PLACES_PER_PARTY + party;
    const bool conditions[] = {
        server != search->from,
        free >= party,
        search->region[0] != '\0' && text_equal_folded(told->region, search->region),
        search->from != NULL && told->mode == search->from->told.mode,
        free > needed,
        party == 0 && has_unfilled_room(server),
    };
    uint32_t rating = 1;
    for (size_t i = 0; i < sizeof conditions; i++) {
        rating = rating << 1 | conditions[i];
    }
    bool is_cramped = party > 0 && free <= needed;
    return rating << 16 | (is_cramped ? free : told->vacancies.people + server->promised);
}

/* Servers with a password or a whitelist count only where all have one. */
static SeatVerdict choose_server(Directory *directory, const SeatWish *wish, uint32_t party_size,
                                 Microseconds now, ServerEntry **chosen) {
    SeatSearch search = {wish, party_size,
                         wish->from[0] ? directory_find(directory, wish->from) : NULL,
                         wish->region};
    if (search.from != NULL && wish->region[0] == '\0') {
        search.region = search.from->told.region;
    }
    struct {
        bool exists;
        uint32_t rating;
        ServerEntry *server;
    } best[2] = {0}; /* open, and locked */
    for (uint32_t i = 0; i < directory->count; i++) {
        ServerEntry *server = &directory->servers[i];
        const Heartbeat *told = &server->told;
        if (!server_takes_players(directory, server, now) || !is_in_reach(server, wish) ||
            (party_size == 0 && wish->has_mode && told->mode != wish->mode)) {
            continue;
        }
        bool is_locked = told->has_password || told->has_whitelist;
        uint32_t free =
            party_size > 0 && told->vacancies.party_places == 0 ? 0 : server_free_places(server);
        uint32_t rating = free > 0 ? rate_server(server, free, &search) : 0;
        best[is_locked].exists = true;
        if (rating > best[is_locked].rating) {
            best[is_locked].rating = rating;
            best[is_locked].server = server;
        }
    }
    *chosen = best[!best[0].exists].server;
    return *chosen != NULL                    ? VERDICT_SEATED
           : best[0].exists || best[1].exists ? VERDICT_FULL
                                              : VERDICT_NO_SERVER;
}

/* With no code, it is a new party. */
static SeatVerdict open_party(Matchmaker *matchmaker, const SeatWish *wish, uint32_t size,
                              Microseconds now, HeldCode **held) {
    ServerEntry *server;
    SeatVerdict verdict = choose_server(&matchmaker->directory, wish, size, now, &server);
    if (verdict == VERDICT_SEATED) {
        char code[PARTY_CODE_SIZE];
        memcpy(code,
               wish->party[0] != '\0' ? wish->party
                                      : party_codes_draw(&matchmaker->codes, server, now)->code,
               sizeof code);
        *held = party_codes_move(&matchmaker->codes, code, server, size, now);

        /* Until its next heartbeat says so itself. */
        server->told.vacancies.parties++;
        server->told.vacancies.party_places--;
    }
    return verdict;
}

/* Opening a party again under its code shows that the code was free, so that is a guess too. */
static SeatVerdict find_party(Matchmaker *matchmaker, const SeatWish *wish, AddressAccount *account,
                              Microseconds now, HeldCode **held) {
    bool by_address = matchmaker->per_address > 0;
    Limiter *guesses = &(by_address ? account : matchmaker->promises.accounts)->wrong_codes;
    Rate rate = by_address ? WRONG_CODES_PER_ADDRESS : WRONG_CODES_IN_ALL;
    if (!limiter_has_room(guesses, rate, now)) {
        return VERDICT_TOO_MANY_CODES;
    }
    *held = party_codes_find(&matchmaker->codes, wish->party);
    if (*held == NULL) {
        if (now < matchmaker->settled_at) {
            return VERDICT_PARTY_MOVING;
        }
        limiter_take(guesses, rate, now);
        return wish->opens_party ? open_party(matchmaker, wish, 1, now, held) : VERDICT_WRONG_CODE;
    }
    const ServerEntry *holder = directory_get(&matchmaker->directory, (*held)->holder);
    if (holder != NULL && server_takes_players(&matchmaker->directory, holder, now)) {
        return is_in_reach(holder, wish) ? VERDICT_SEATED : VERDICT_PARTY_OUT_OF_REACH;
    }
    /* A friend must not take the code away from those who are still finishing their round. */
    bool is_playing = holder != NULL && !holder->told.leaving && (*held)->people > 0;
    return is_playing && !wish->opens_party
               ? VERDICT_PARTY_MOVING
               : open_party(matchmaker, wish, max_u32((*held)->size, 1), now, held);
}

static SeatVerdict place_in_party(Matchmaker *matchmaker, const SeatWish *wish,
                                  AddressAccount *account, Microseconds now, ServerEntry **server,
                                  Placement *placement) {
    HeldCode *held = NULL;
    SeatVerdict verdict = wish->party[0] != '\0' ? find_party(matchmaker, wish, account, now, &held)
                                                 : open_party(matchmaker, wish, 1, now, &held);
    if (verdict != VERDICT_SEATED) {
        return verdict;
    }
    *server = directory_get(&matchmaker->directory, held->holder);
    memcpy(placement->party, held->code, sizeof placement->party);
    placement->opens_party = wish->opens_party || now < held->opening_until;
    return party_codes_take_seat(&matchmaker->codes, held) || server_free_places(*server) > 0
               ? VERDICT_SEATED
               : VERDICT_PARTY_FULL;
}

SeatVerdict matchmaker_place(Matchmaker *matchmaker, const SeatWish *wish, PeerAddress player,
                             Microseconds now, Placement *placement) {
    *placement = (Placement){0};
    AddressAccount *account = promises_account(&matchmaker->promises, player);
    if (!promises_allow(&matchmaker->promises, account, matchmaker->per_address, now)) {
        return VERDICT_ADDRESS_LIMIT;
    }
    ServerEntry *server = NULL;
    SeatVerdict verdict = wish->party[0] != '\0' || wish->opens_party
                              ? place_in_party(matchmaker, wish, account, now, &server, placement)
                              : choose_server(&matchmaker->directory, wish, 0, now, &server);
    if (verdict == VERDICT_SEATED) {
        placement->server = server;
        placement->ticket = promises_make(&matchmaker->promises, server, account, now);
    }
    return verdict;
}
