/* Everything there is to draw and hear for one frame. The window and netsim read the same Scene. */
#pragma once

#include "client/core/instant.h"
#include "proto/wire.h"
#include "sim/rank.h"

/* In the world's units and axes: y points up. Headings are radians, counter-clockwise. */
typedef struct Point {
    float x, y;
} Point;

typedef struct SceneSnake {
    EntityId id;
    const PlayerInfo *player; /* never NULL; the name is empty until it has arrived */
    bool is_own;
    bool shielded;
    float heading;
    float gaze;      /* where it means to go */
    float turn_rate; /* radians a second */
    float length;

    /* From the head, about 12 units apart, unbroken across a seam. At least two. */
    const Point *points;
    uint32_t point_count;
    float body_length; /* head to tail; the points stop short if the rest is out of sight */

    /* Swallowed prey, as distances along the body from the head. */
    const float *bulges;
    uint32_t bulge_count;
    float seconds_since_meal;
} SceneSnake;

typedef struct SceneCreature {
    EntityId id;
    CreatureKind kind;
    CreatureState state;
    Point position;
    float heading;
    float speed;             /* as drawn now, in units a second */
    float travelled;         /* drives the gait */
    float swiftness;         /* fleeing speed over a snake's: above 1 it cannot be run down */
    float walking_swiftness; /* likewise, of its walk */
    float seconds_in_state;
    float presence; /* 0 to 1: it fades in, and out as it is swallowed or slips away */
    bool swallowed; /* it is on its way into a mouth */
    bool prize;     /* the best of a litter */
    bool penned;
    bool spent; /* it has been in the player's pen, or was freed by a death, and counts for no other
                 */
} SceneCreature;

typedef struct SceneProp {
    EntityId id;
    PropKind kind;
    Point position;
    float radius;
    bool announced;
    float seconds_in_state;   /* large if it was already so when it came into view */
    const PlayerInfo *player; /* a headstone's; never NULL */
    DeathCause cause;
} SceneProp;

/* A loop of a body with prey inside. */
typedef struct ScenePen {
    EntityId snake;
    const PlayerInfo *player; /* never NULL */
    bool is_own;
    const Point *points; /* its wall, unbroken across a seam; it may cross itself */
    uint32_t point_count;
    Point centre;
    uint32_t size;              /* the prey that it closed on */
    float seconds_since_closed; /* large if it was closed when it came into view */
    float seconds_left;         /* until the tail opens it, if the snake grows no more */
    float presence;             /* 1, and then down to 0 once it has opened */
} ScenePen;

/* Things that happened since the last frame, at the moment they should be seen and heard. */
typedef enum CueType {
    CUE_BITE, /* `style` and `amount`, its points, are guesses */
    CUE_BITE_TAKEN_BACK,
    CUE_STARTLE,
    CUE_SPAWN,
    CUE_DEATH,
    CUE_PROP_ANNOUNCED,
    CUE_PROP_SOLID,
    CUE_JELLY, /* eaten */
    CUE_WEASEL_SIGNAL,
    CUE_TAIL_BITTEN,
    CUE_PEN,  /* it has closed on `amount` prey */
    CUE_KILL, /* a rival has died on the player's body, for a bounty of `amount` */
    CUE_WAVE,
    CUE_FINALE,
    CUE_ROUND_START,
    CUE_ROUND_OVER,
    CUE_CHAT,  /* `amount` is the speaker's PlayerId, or 0 for the operator */
    CUE_SCORE, /* the server has confirmed `amount` points for the player, and a catch's `style` */
} CueType;

typedef struct Cue {
    CueType type;
    bool is_own;
    Point position;
    EntityId entity;
    EntityId snake;
    uint8_t kind; /* the CreatureKind, PropKind or DeathCause */
    uint32_t amount;
    CatchStyle style;
} Cue;

typedef struct SceneRank {
    const PlayerInfo *player;
    uint32_t score;
    bool is_own;
} SceneRank;

typedef enum FeedType {
    FEED_DEATH,
    FEED_CHAT,
    FEED_OPERATOR,
    FEED_JOINED,
    FEED_LEFT,
    FEED_WAVE,
    FEED_EMOTE
} FeedType;

typedef struct FeedLine {
    FeedType type;
    PlayerInfo player, rival;
    DeathCause cause;
    uint32_t wave, bounty;
    Emote emote;
    char text[CHAT_SIZE];
    float seconds_ago;
} FeedLine;

typedef struct SceneDeath {
    DeathCause cause; /* DEATH_NONE unless the player is dead */
    PlayerInfo rival;
    Point contact;
    uint32_t length, score;
    float seconds_ago;
    float respawn_seconds; /* 0 when out for the rest of the round */
} SceneDeath;

/* The last rival who died on the player's body in this round. */
typedef struct SceneKill {
    PlayerInfo victim; /* its id is 0 if there was none */
    uint32_t bounty;
    float seconds_ago;
} SceneKill;

typedef struct SceneResult {
    PlayerInfo player;
    bool is_own;
    uint32_t rank, score, best_length, meals, deaths;
    float seconds_alive;
    DeathCause last_cause;
    Feats feats;
} SceneResult;

typedef struct SceneAward {
    PlayerInfo player; /* its id is 0 if nobody earned it, or the server does not say */
    bool is_own;
    uint32_t amount;
} SceneAward;

typedef struct SceneResults {
    SceneResult top[TOP_PLAYERS_MAX];
    uint32_t top_count; /* 0 until the round is over */
    SceneResult own;    /* rank 0 for a spectator */
    uint32_t wave;
    float next_round_seconds; /* 0 if none follows */
    SceneAward awards[AWARD_COUNT];
    uint32_t total_score; /* of everybody; 0 if the server does not say */
    uint32_t level;       /* to keep for the next ClientDef; 0 if the server does not say */
} SceneResults;

typedef struct SceneEntrant {
    PlayerInfo player;
    bool ready, spectating;
} SceneEntrant;

typedef struct SceneSeriesPlace {
    PlayerInfo player;
    uint32_t rank, points, wins;
} SceneSeriesPlace;

typedef enum LobbyPhase { LOBBY_PLAYING, LOBBY_WAITING, LOBBY_COUNTDOWN } LobbyPhase;

/* Of a room that waits before it plays. While it does, the field is a warm-up. */
typedef struct SceneLobby {
    LobbyPhase phase;
    float countdown_seconds;
    bool waits_for_operator; /* and not for everybody to be ready */
    PlayerId own, leader;    /* the second is 0 if the room has none */
    SeriesPlan plan;
    char code[PARTY_CODE_SIZE], link[PARTY_LINK_SIZE]; /* empty unless it is a party */
    SceneEntrant entrants[ENTRANTS_MAX];
    uint32_t entrant_count;
    uint32_t players, ready;
    bool is_ready;

    /* Of the series under way, or else of the last. */
    bool series_under_way;
    uint32_t rounds_played;
    SceneSeriesPlace table[TOP_PLAYERS_MAX + 1];
    uint32_t table_count;
} SceneLobby;

/* The vote on the next mode, while the results are up. */
typedef struct SceneBallot {
    Mode modes[MODE_COUNT];
    uint32_t votes[MODE_COUNT];
    uint32_t count;       /* 0 if there is no vote */
    uint32_t winner, own; /* modes; the second is MODE_COUNT until the player has voted */
} SceneBallot;

typedef enum LinkQuality { LINK_GOOD, LINK_WEAK, LINK_RECONNECTING } LinkQuality;

typedef struct SceneLink {
    LinkQuality quality;
    float ping_ms, loss, delay_ms;
    float down_bytes_per_second, up_bytes_per_second;
} SceneLink;

/* Valid until the next call to whatever made it. */
typedef struct Scene {
    const Rules *rules;
    Point arena_size;

    /* In a wrapping arena the camera runs on past a seam without a jump, each thing is placed at
       its image nearest to the camera, and whoever draws repeats it at every arena_size. */
    bool wraps;
    Point camera;
    double seconds; /* for animation: it stands still in a pause */
    Instant time;   /* on the server's clock: the own head's, or else the field's */

    const SceneSnake *snakes;
    const SceneCreature *creatures;
    const SceneProp *props;
    const ScenePen *pens;
    const Cue *cues;
    uint32_t snake_count, creature_count, prop_count, pen_count, cue_count;

    const SceneSnake *own;     /* NULL while dead or spectating */
    const PlayerInfo *watched; /* whom the camera follows instead, or NULL */
    bool spectating;
    bool idled_out;   /* spectating because the player stopped steering */
    bool awaits_seat; /* or because the room is full, or its round takes no latecomers */
    bool has_destination;
    Point destination;
    float hunger;
    uint32_t score;
    SceneDeath death;
    SceneKill kill;

    ViewRound round;
    bool finale; /* the last stretch of a timed round, which has more nests */
    SceneRank top[TOP_PLAYERS_MAX];
    uint32_t top_count, rank, seated;
    Point dots[OVERVIEW_DOTS_MAX]; /* heads for the minimap, best first, 0 to 1 from bottom left */
    Point camera_dot;              /* likewise */
    Point burrow_dots[OVERVIEW_BURROWS_MAX];
    uint32_t dot_count, burrow_dot_count;
    uint64_t people_dots; /* bit n is set if dots[n] is a person */
    SceneResults results;
    SceneBallot ballot;
    const SceneLobby *lobby; /* NULL in a room that has none */

    const FeedLine *feed; /* oldest first */
    uint32_t feed_count;
    SceneLink link;
} Scene;

static inline bool scene_is_warm_up(const Scene *scene) {
    return scene->lobby != NULL && scene->lobby->phase != LOBBY_PLAYING;
}
