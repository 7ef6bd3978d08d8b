#include "server/room/seating.h"

#include "base/check.h"
#include "base/text.h"
#include "server/room/announce.h"
#include "server/room/leavers.h"
#include "server/room/member.h"

/* Finding a start costs more the more snakes there are, so a crowd is seated over several ticks. */
enum { PEOPLE_SEATED_PER_TICK = 64 };

static const char *const BOT_NAMES[] = {
    "Bramble", "Clover",  "Sorrel", "Thistle", "Nettle",  "Yarrow",  "Teasel",  "Burdock",
    "Campion", "Fescue",  "Vetch",  "Tansy",   "Mallow",  "Comfrey", "Bracken", "Sedge",
    "Cowslip", "Foxtail", "Poppy",  "Chicory", "Trefoil", "Betony",  "Rattle",  "Harebell",
};

static void vacate(Member *member) {
    Room *room = member->room;
    if (member->seat == SEAT_NONE) {
        return;
    }

    /* A finished round takes no more steps, and the next one starts with empty seats. */
    if (!room->over) {
        leavers_keep(member);
        room_queue_command(room, (Command){.type = COMMAND_LEAVE, .seat = member->seat});
    }
    room->seats[member->seat] = NULL;
    member->seat = SEAT_NONE;
    member->rank = 0;
}

void seating_want_seat(Member *member, bool wants) {
    Room *room = member->room;
    room->people_wanting_seats += (uint32_t)wants - member->wants_seat;
    room->seating_changed = room->lobby.bulletin.changed = true;
    member->wants_seat = wants;
    member->waiting = member->idled_out = false;
    member->idle_ticks = 0;
    if (!wants) {
        vacate(member);
    }
}

static void take_seat(Member *member, Seat seat) {
    Room *room = member->room;
    room->seats[seat] = member;
    member->seat = seat;
    member->has_steered = false;
    member->waves_missed = max_u32(world_round(room->world).wave, 1) - 1;
    room_queue_command(room,
                       (Command){.type = COMMAND_JOIN, .seat = seat, .player = member->info.id});
    member->earlier = (Standing){0};
    leavers_take_back(member);
    if (room->recorder != NULL) {
        recorder_add_player(room->recorder, &member->info);
    }
}

/* The one that will be missed least: dead if possible, and then the lowest score. */
static Member *least_bot(const Room *room) {
    Member *least = NULL;
    uint64_t least_worth = UINT64_MAX;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Standing standing = member_standing(room->members[i]);
        uint64_t worth = (uint64_t)standing.alive << 32 | standing.score;
        if (room->members[i]->info.is_bot && worth <= least_worth) {
            least = room->members[i];
            least_worth = worth;
        }
    }
    return least;
}

/* Each bot is matched to one person, so a mixed company gets mixed bots. */
static Bot draw_bot(Room *room) {
    uint64_t seed = random_u64(&room->random);
    int32_t level = LEVEL_NEW;
    uint32_t chosen = (uint32_t)(random_mix(seed) % max_u32(room->people_wanting_seats, 1));
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->wants_seat && chosen-- == 0) {
            level = room->members[i]->level;
            break;
        }
    }
    return bot_make_opponent((BotSkill)room->rules.bot_skill, level, seed);
}

void seating_renew_bots(Room *room) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        Bot *bot = &room->members[i]->bot;
        bool is_mixed = bot->kind == BOT_TRAPPER && bot->late_ticks == 0;
        if (room->members[i]->info.is_bot &&
            !(is_mixed && room->rules.bot_skill == BOT_SKILL_MIXED)) {
            *bot = draw_bot(room);
        }
    }
}

static void add_bot(Room *room) {
    uint32_t first = random_below(&room->random, COUNT_OF(BOT_NAMES));
    PlayerInfo wish = {.id = room->hooks.new_bot_id(room->hooks.context), .is_bot = true};
    for (uint32_t i = 0; i < COUNT_OF(BOT_NAMES); i++) {
        text_copy(wish.name, sizeof wish.name, BOT_NAMES[(first + i) % COUNT_OF(BOT_NAMES)]);
        if (!member_name_is_taken(room, wish.name)) {
            break;
        }
    }
    Member *member = member_add(room, wish);
    member->bot = draw_bot(room);
}

uint32_t seating_bots_wanted(const Room *room) {
    uint32_t snakes = min_u32((uint32_t)room->rules.bots, room->seat_count);
    uint32_t people =
        room->people_wanting_seats - min_u32(room->latecomers, room->people_wanting_seats);
    return snakes - min_u32(snakes, people);
}

static void match_bot_count(Room *room) {
    uint32_t wanted = min_u32(seating_bots_wanted(room), room->budget.bots_max);
    while (room->member_count - room->people > wanted) {
        Member *bot = least_bot(room);
        vacate(bot);
        member_remove(bot);
    }
    while (room->member_count - room->people < wanted) {
        add_bot(room);
    }
}

static void set_waiting(Member *member, bool waiting) {
    bool changed = member->waiting != waiting;
    member->waiting = waiting;
    if (changed && member_is_connected(member)) {
        announce_role(member);
    }
}

/* Where latecomers only watch, everybody must be in before the round closes to them. */
static uint32_t people_seated_per_tick(const Room *room) {
    if (rules_mode(&room->rules)->respawns) {
        return PEOPLE_SEATED_PER_TICK;
    }
    uint32_t ticks = (uint32_t)((int64_t)room->rules.join_seconds * TICKS_PER_SECOND / FIXED_ONE);
    return max_u32(PEOPLE_SEATED_PER_TICK, room->people_wanting_seats / max_u32(ticks, 1) + 1);
}

bool room_is_closed_to(const Room *room, const Identity *identity) {
    return room->only_for_entrants && !room->over && !room_remembers(room, identity);
}

static bool is_late(const Member *member) {
    return member->wants_seat && member->seat == SEAT_NONE && !member->entered &&
           room_is_closed_to(member->room, &member->identity);
}

void seating_update(Room *room) {
    room->latecomers = 0;
    for (uint32_t i = 0; room->only_for_entrants && i < room->member_count; i++) {
        room->latecomers += is_late(room->members[i]);
    }
    match_bot_count(room);
    room->seating_changed = false;
    room->ranking.valid = false;
    uint32_t people_left = people_seated_per_tick(room);
    uint32_t bots_left = room->budget.bots_per_tick;
    uint32_t seat = 0;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member->seat != SEAT_NONE || !(member->wants_seat || member->info.is_bot)) {
            continue;
        }
        if (is_late(member)) {
            set_waiting(member, true);
            continue;
        }
        while (seat < room->seat_count && room->seats[seat] != NULL) {
            seat++;
        }
        uint32_t *left = member->info.is_bot ? &bots_left : &people_left;
        if (seat < room->seat_count && *left == 0) {
            room->seating_changed = true;
            continue;
        }
        if (seat < room->seat_count) {
            --*left;
            take_seat(member, (Seat)seat);
        }
        set_waiting(member, member->seat == SEAT_NONE);
    }
}
