/* What the stage's files share. stage.c runs them, and each calls only those that are listed before
   it at the end of this header. */
#pragma once

#include "client/core/mover.h"
#include "client/core/stage.h"
#include "client/core/track_list.h"

/* The seconds since something that was not seen to happen. */
#define LONG_AGO 1000.0F

/* A copy of a snake's trail, which also keeps what a snapshot drops behind the tail. */
typedef struct KeptTrail {
    Vec *ring;
    uint32_t mask, newest, count;
} KeptTrail;

typedef struct Bulge {
    EntityId prey;
    Instant time;
} Bulge;

enum { BULGES_MAX = 48 };

typedef struct SnakeTrack {
    Tracked tracked;
    Mover mover;
    ViewSnake seen; /* the newest; its trail is the kept one */
    KeptTrail trail;
    Course course;
    int32_t turn_halving_ticks; /* of that course */

    bool seen_born, spawn_cued;
    Tick first_tick;
    uint32_t meals_unexplained; /* in the snapshot that is being read */
    Bulge bulges[BULGES_MAX];   /* oldest first */
    uint32_t bulge_count;
    float seconds_since_meal;
    float turn_rate; /* as drawn */
    float gaze;      /* from the heading */
} SnakeTrack;

enum { SOLIDS_MAX = 48 };

/* What is in the way within some reach of a place. */
typedef struct Solids {
    Vec centre;
    Fixed reach;
    uint32_t count;
    Capsule items[SOLIDS_MAX];
} Solids;

/* A creature's forecast, which is kept and extended until the next snapshot. */
typedef struct CreatureForecast {
    Tick made_at;  /* the newest snapshot's */
    int32_t ticks; /* how far it may be extended */
    Vec velocity;
    Fixed step; /* when it flees */
    Fixed awareness;
    uint32_t flees_from; /* an index into the course */
    Course course;
    Solids solids;
} CreatureForecast;

typedef struct CreatureTrack {
    Tracked tracked;
    Mover mover;
    ViewCreature seen;
    EntityId eater; /* once it is gone: who the snapshots say ate it, or 0 */

    EntityId biter; /* who was shown to bite it, or 0 */
    Instant bitten;
    float seconds_since_bite;
    Tick first_tick;
    uint32_t guessed_pen; /* the serial of a pen that was shown to close on it, or 0 */
    SceneCreature look;
    CreatureForecast run;
} CreatureTrack;

typedef struct PropTrack {
    Tracked tracked;
    ViewProp seen;
    Tick first_tick;
    float seconds_in_state;
} PropTrack;

typedef struct PenTrack {
    ViewPen seen;    /* its number is 0 while it is only a guess */
    uint32_t serial; /* of a guess */
    PlayerId player;
    Tick closed_at;
    bool listed, cued, opened;
    float seconds_since_closed, presence;

    /* A copy of the wall, which lasts while the pen fades. */
    Vec centre;
    Point *wall; /* from the centre */
    uint32_t wall_count, wall_capacity;
} PenTrack;

enum { PEN_TRACKS_MAX = 48 };

typedef struct StagePens {
    PenTrack tracks[PEN_TRACKS_MAX];
    uint32_t count;
    uint32_t guesses;    /* ever made */
    EntityId tried_life; /* the own snake, and its newest point that has been tried for a loop */
    uint32_t tried_point;
    Vec *ring; /* the own trail with the points that it is expected to lay */
    uint32_t ring_capacity;
    ScenePen drawn[PEN_TRACKS_MAX];
} StagePens;

typedef struct PendingDeath {
    DeathReport report;
    EntityId snake;
} PendingDeath;

enum { PENDING_DEATHS_MAX = 16 };

typedef struct StageCamera {
    bool placed;
    EntityId subject; /* the snake that it follows, or 0 */
    Vec aim;
    Point lag; /* while it glides to a new subject */
    Vec position;
    int32_t laps_x, laps_y; /* seams crossed */
    Point point;
} StageCamera;

/* A growing array of what one frame's Scene points to. */
#define FRAME_ARRAY(type)                                                                          \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot take them */             \
        uint32_t count, capacity;                                                                  \
    }

struct Stage {
    Rules rules;
    Motion motion;
    News *news;

    /* As of the newest snapshot; while one is being read, as of the one before. */
    bool has_observed;
    Tick newest_tick;
    Vec centre;
    ViewRound round;
    EntityId own_snake;
    uint32_t own_lay_phase;

    TrackList snakes, creatures, props;
    StagePens pens;
    bool finale;
    PendingDeath deaths[PENDING_DEATHS_MAX];
    uint32_t death_count;
    StageCamera camera;

    bool has_drawn;
    Shot shot;
    float elapsed;    /* ticks since the last frame */
    const Mover *own; /* the predicted head, while a frame is being made */
    Cues cues;
    FRAME_ARRAY(SceneSnake) scene_snakes;
    FRAME_ARRAY(SceneCreature) scene_creatures;
    FRAME_ARRAY(SceneProp) scene_props;
    FRAME_ARRAY(Point) points, pen_points;
    FRAME_ARRAY(float) bulges;
};

/* stage_state.c */
void stage_cue(Stage *stage, Cue cue, Vec place);

/* Whether something that has just turned up there is new, and did not merely come into view. */
bool stage_was_in_view(const Stage *stage, Vec place);

/* Whether a circle reaches out of a walled arena. */
bool stage_is_past_wall(const Stage *stage, Vec place, Fixed radius);

/* Moves its nearness on by one frame, and gives the time at which to draw it. */
Instant stage_time_for(const Stage *stage, Mover *mover);

/* forecast.c */
void forecast_snake(const Stage *stage, SnakeTrack *snake, Tick until);

/* Extends the course of its run, and returns the state that it is expected to be in by then. */
CreatureState forecast_creature(const Stage *stage, CreatureTrack *creature, Tick until);

/* Ends the course where it surely crashes. */
void forecast_crash(const Stage *stage, SnakeTrack *snake);

/* stage_snakes.c */
void stage_observe_snakes(Stage *stage, const View *view);
void stage_move_snakes(Stage *stage);
void stage_free_snakes(Stage *stage);
bool snake_track_is_shielded(const Stage *stage, const SnakeTrack *snake);
void snake_track_swallow(SnakeTrack *snake, EntityId prey);
void snake_track_unswallow(SnakeTrack *snake, EntityId prey);

/* stage_bodies.c */
void stage_draw_bodies(Stage *stage, Scene *scene);

/* stage_pens.c */
void stage_observe_pens(Stage *stage, const View *view);
void stage_guess_pens(Stage *stage);
void stage_draw_pens(Stage *stage, Scene *scene);
void stage_free_pens(Stage *stage);

/* The prey that a snake's largest pen closed on, or 0 if it has none. */
uint32_t stage_pen_size(const Stage *stage, EntityId snake);

/* stage_creatures.c */
void stage_observe_creatures(Stage *stage, const View *view);
void stage_draw_creatures(Stage *stage, Scene *scene);

/* stage_props.c */
void stage_observe_props(Stage *stage, const View *view);
void stage_draw_props(Stage *stage, Scene *scene);
