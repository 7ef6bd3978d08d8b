/* Two built-in bots of one kind, of which one looks ahead: three times a second it tries a few
 * swerves in copies of the world, lets both bots play on, and takes the one that ends best. */
#include <ratsnake.h>
#include <stdio.h>
#include <stdlib.h>

enum { US, THEM, SEATS };
enum { SWERVE_TICKS = 20, HORIZON_TICKS = 180, DEATH_PENALTY = 100 };

typedef struct Game {
    RatsnakeWorld *world;
    RatsnakeBot bots[SEATS];
} Game;

static RatsnakeError error;

static void require(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.text);
        exit(1);
    }
}

static RatsnakeSnake snake_in(const Game *game, int32_t seat) {
    RatsnakeSnake snake;
    ratsnake_snake(game->world, seat, &snake, sizeof snake);
    return snake;
}

/* With a swerve of 0 degrees, our bot steers. */
static void play(Game *game, double swerve, int ticks) {
    double heading = snake_in(game, US).angle + swerve;
    for (int tick = 0; tick < ticks; tick++) {
        RatsnakeCommand steers[SEATS];
        for (int32_t seat = 0; seat < SEATS; seat++) {
            require(
                ratsnake_bot_steer(&game->bots[seat], game->world, seat, &steers[seat], &error));
        }
        steers[US].target = swerve != 0 ? heading : steers[US].target;
        ratsnake_step(game->world, steers, SEATS);
    }
}

static double worth_of(const Game *game, double swerve) {
    Game future = *game; /* which copies the bots */
    future.world = ratsnake_copy(game->world, &error);
    require(future.world != NULL);
    play(&future, swerve, SWERVE_TICKS);
    play(&future, 0, HORIZON_TICKS);
    RatsnakeSnake snake = snake_in(&future, US);
    ratsnake_destroy(future.world);
    return (double)snake.score - (double)snake.deaths * DEATH_PENALTY;
}

static double best_swerve(const Game *game) {
    static const double SWERVES[] = {-90, -30, 30, 90};
    double best = 0;
    double best_worth = worth_of(game, 0);
    for (size_t i = 0; i < sizeof SWERVES / sizeof SWERVES[0]; i++) {
        double worth = worth_of(game, SWERVES[i]);
        if (worth > best_worth) {
            best = SWERVES[i];
            best_worth = worth;
        }
    }
    return best;
}

int main(void) {
    Game game = {.world = ratsnake_create(7, "edition=2 seats=2", &error)};
    require(game.world != NULL && ratsnake_bot_init(&game.bots[US], "chaser", 80, 1, &error) &&
            ratsnake_bot_init(&game.bots[THEM], "chaser", 80, 2, &error));
    const RatsnakeCommand joins[] = {{RATSNAKE_JOIN, US, 0}, {RATSNAKE_JOIN, THEM, 0}};
    ratsnake_step(game.world, joins, SEATS);
    for (int tick = 0; tick < 60 * RATSNAKE_TICKS_PER_SECOND; tick += SWERVE_TICKS) {
        play(&game, best_swerve(&game), SWERVE_TICKS);
    }
    printf("looking ahead: %u points, not looking: %u points\n", snake_in(&game, US).score,
           snake_in(&game, THEM).score);
    ratsnake_destroy(game.world);
}
