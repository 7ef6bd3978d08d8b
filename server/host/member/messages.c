#include "server/host/member/messages.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { ROUND_PLAYERS_MAX = 4 * SERVER_PLAYERS_MAX }; /* with those who left */

static const char *const LIST_NAMES[SHARED_LIST_COUNT + 1] = {"bans", "mutes", "roles", NULL};

#define FIELD(field) JSON_FIELD(Heartbeat, field)
const JsonField HEARTBEAT_FIELDS[] = {
    {"run", JSON_HEX, FIELD(run)},
    {"clock", JSON_COUNT, FIELD(clock)},
    {"name", JSON_LINE, FIELD(name)},
    {"invite", JSON_LINE, FIELD(invite)},
    {"address_is_guess", JSON_FLAG, FIELD(address_is_guess)},
    {"region", JSON_LINE, FIELD(region)},
    {"mode", JSON_CHOICE, FIELD(mode), MODE_NAMES},
    {"edition", JSON_COUNT, FIELD(edition)},
    {"players", JSON_COUNT, FIELD(vacancies.people)},
    {"max_players", JSON_COUNT, FIELD(max_players)},
    {"places", JSON_COUNT, FIELD(vacancies.places)},
    {"open_seats", JSON_COUNT, FIELD(vacancies.open_seats)},
    {"room_seats", JSON_COUNT, FIELD(vacancies.room_seats)},
    {"party_count", JSON_COUNT, FIELD(vacancies.parties)},
    {"party_places", JSON_COUNT, FIELD(vacancies.party_places)},
    {"has_password", JSON_FLAG, FIELD(has_password)},
    {"has_whitelist", JSON_FLAG, FIELD(has_whitelist)},
    {"draining", JSON_FLAG, FIELD(draining)},
    {"leaving", JSON_FLAG, FIELD(leaving)},
    {"on_standby", JSON_FLAG, FIELD(on_standby)},
    {"idle", JSON_FLAG, FIELD(idle)},
    {"web_address", JSON_LINE, FIELD(web_address)},
    {"web_port", JSON_COUNT, FIELD(web_port)},
    {"public_web_port", JSON_COUNT, FIELD(public_web_port)},
    {"revision", JSON_LONG, FIELD(revision)},
    {"wants_leaders", JSON_FLAG, FIELD(wants_leaders)},
    {"leaders_version", JSON_LONG, FIELD(leaders_version)},
    {"codes_wanted", JSON_COUNT, FIELD(codes_wanted)},
    {0},
};
#undef FIELD

const JsonField HEARTBEAT_REPLY_FIELDS[] = {
    {"listed", JSON_FLAG, JSON_FIELD(HeartbeatReply, listed)},
    {"released", JSON_FLAG, JSON_FIELD(HeartbeatReply, released)},
    {"url", JSON_LINE, JSON_FIELD(HeartbeatReply, url)},
    {"revision", JSON_LONG, JSON_FIELD(HeartbeatReply, revision)},
    {"has_more", JSON_FLAG, JSON_FIELD(HeartbeatReply, has_more)},
    {"has_forgotten", JSON_FLAG, JSON_FIELD(HeartbeatReply, has_forgotten)},
    {"leaders_version", JSON_LONG, JSON_FIELD(HeartbeatReply, leaders_version)},
    {0},
};

const JsonField LISTING_FIELDS[] = {
    {"target", JSON_LINE, JSON_FIELD(Listing, target)},
    {"name", JSON_LINE, JSON_FIELD(Listing, name)},
    {"note", JSON_LINE, JSON_FIELD(Listing, note)},
    {"created_at", JSON_LONG, JSON_FIELD(Listing, created_at)},
    {"expires_at", JSON_LONG, JSON_FIELD(Listing, expires_at)},
    {0},
};

static const JsonField CHANGE_FIELDS[] = {
    {"list", JSON_CHOICE, JSON_FIELD(ListChange, list), LIST_NAMES},
    {"removed", JSON_FLAG, JSON_FIELD(ListChange, removed)},
    {"author", JSON_HEX, JSON_FIELD(ListChange, author)},
    {"revision", JSON_LONG, JSON_FIELD(ListChange, revision)},
    {0},
};

const JsonField LEADER_FIELDS[] = {
    {"edition", JSON_COUNT, JSON_FIELD(SharedLeader, edition)},
    {"mode", JSON_CHOICE, JSON_FIELD(SharedLeader, mode), MODE_NAMES},
    {"identity", JSON_HEX, JSON_FIELD(SharedLeader, entry.identity)},
    {"name", JSON_LINE, JSON_FIELD(SharedLeader, entry.name)},
    {"best_score", JSON_COUNT, JSON_FIELD(SharedLeader, entry.best_score)},
    {"best_wave", JSON_COUNT, JSON_FIELD(SharedLeader, entry.best_wave)},
    {"rounds", JSON_COUNT, JSON_FIELD(SharedLeader, entry.rounds)},
    {"wins", JSON_COUNT, JSON_FIELD(SharedLeader, entry.wins)},
    {0},
};

static const JsonField ROUND_FIELDS[] = {
    {"server", JSON_LINE, JSON_FIELD(RoundRecord, server)},
    {"room", JSON_LINE, JSON_FIELD(RoundRecord, room)},
    {"edition", JSON_COUNT, JSON_FIELD(RoundRecord, edition)},
    {"mode", JSON_CHOICE, JSON_FIELD(RoundRecord, mode), MODE_NAMES},
    {"difficulty", JSON_CHOICE, JSON_FIELD(RoundRecord, difficulty), DIFFICULTY_NAMES},
    {"ended_at", JSON_LONG, JSON_FIELD(RoundRecord, ended_at)},
    {"ticks", JSON_COUNT, JSON_FIELD(RoundRecord, ticks)},
    {"wave", JSON_COUNT, JSON_FIELD(RoundRecord, wave)},
    {"unranked", JSON_FLAG, JSON_FIELD(RoundRecord, unranked)},
    {0},
};

/* A bot has no identity. The length is the simulation's fixed point, and never negative. */
static const JsonField PLAYER_FIELDS[] = {
    {"name", JSON_LINE, JSON_FIELD(PlayerResult, info.name)},
    {"identity", JSON_HEX, JSON_FIELD(PlayerResult, identity)},
    {"rank", JSON_COUNT, JSON_FIELD(PlayerResult, rank)},
    {"waves", JSON_COUNT, JSON_FIELD(PlayerResult, waves)},
    {"score", JSON_COUNT, JSON_FIELD(PlayerResult, standing.score)},
    {"best_length", JSON_COUNT, JSON_FIELD(PlayerResult, standing.best_length)},
    {"meals", JSON_COUNT, JSON_FIELD(PlayerResult, standing.meals)},
    {"deaths", JSON_COUNT, JSON_FIELD(PlayerResult, standing.deaths)},
    {0},
};

ListChange list_change_of(ListKind kind, const char *target, const Listing *listing) {
    ListChange change = {.list = kind, .removed = listing == NULL};
    change.listing = listing != NULL ? *listing : change.listing;
    text_copy(change.listing.target, sizeof change.listing.target, target);
    return change;
}

cJSON *list_change_write(const ListChange *change) {
    cJSON *json = json_write_fields(cJSON_CreateObject(), CHANGE_FIELDS, change);
    return json_write_fields(json, LISTING_FIELDS, &change->listing);
}

bool listing_target_is_plain(const char *target) {
    char plain[RANGE_TEXT_SIZE];
    AddressRange range;
    return (fingerprint_parse(target, plain) ||
            (address_range_parse(target, &range) && address_range_format(range, plain) != NULL)) &&
           target[0] != '\0' && strcmp(plain, target) == 0;
}

bool list_change_read(const cJSON *json, ListChange *change, Error *error) {
    *change = (ListChange){0};
    return json_read_fields(json, CHANGE_FIELDS, change, error) &&
           json_read_fields(json, LISTING_FIELDS, &change->listing, error) &&
           (listing_target_is_plain(change->listing.target) ||
            error_set(error, "target: expected an identity, an address or a range"));
}

cJSON *round_record_write(const RoundRecord *round) {
    cJSON *json = json_write_fields(cJSON_CreateObject(), ROUND_FIELDS, round);
    cJSON *players = cJSON_AddArrayToObject(json, "players");
    for (uint32_t i = 0; i < round->player_count; i++) {
        json_write_fields(json_append_object(players), PLAYER_FIELDS, &round->players[i]);
    }
    return json;
}

static bool read_players(const cJSON *players, RoundRecord *round, Error *error) {
    const cJSON *item;
    cJSON_ArrayForEach(item, players) {
        PlayerResult *player = &round->players[round->player_count++];
        if (!json_read_fields(item, PLAYER_FIELDS, player, error)) {
            return false;
        }
        if ((uint32_t)player->standing.best_length > INT32_MAX / 2) {
            return error_set(error, "best_length: no snake is so long");
        }
        player->info.is_bot = memcmp(&player->identity, &(Identity){0}, sizeof(Identity)) == 0;
    }
    return true;
}

RoundRecord *round_record_read(const cJSON *json, Error *error) {
    const cJSON *players = cJSON_GetObjectItemCaseSensitive(json, "players");
    size_t count = (size_t)cJSON_GetArraySize(players);
    if (count > ROUND_PLAYERS_MAX) {
        error_set(error, "a round has at most %d players", ROUND_PLAYERS_MAX);
        return NULL;
    }
    RoundRecord *round = memory_new(1, sizeof *round + count * sizeof(PlayerResult));
    if (json_read_fields(json, ROUND_FIELDS, round, error) && read_players(players, round, error) &&
        ((round->edition >= EDITION_FIRST && round->edition <= EDITION_NEWEST) ||
         error_set(error, "this version has no edition %u", round->edition))) {
        return round;
    }
    free(round);
    return NULL;
}
