#include <ratsnake.h>
#include <stdio.h>

static double aim_at_nearest_mouse(RatsnakeWorld *world, RatsnakePoint head) {
    RatsnakePoint goal = {0, 0};
    RatsnakeCreature mouse;
    for (size_t i = 0; ratsnake_creature(world, i, &mouse, sizeof mouse); i++) {
        double distance = ratsnake_distance(world, head, mouse.position);
        goal = i == 0 || distance < ratsnake_distance(world, head, goal) ? mouse.position : goal;
    }
    return ratsnake_direction(world, head, goal);
}

int main(void) {
    RatsnakeError error;
    RatsnakeWorld *world = ratsnake_create(7, "edition=2 mode=hunt seats=1", &error);
    if (world == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    RatsnakeCommand command = {RATSNAKE_JOIN, 0, 0};
    RatsnakeSnake snake;
    for (int tick = 0; tick < 60 * RATSNAKE_TICKS_PER_SECOND; tick++) {
        ratsnake_step(world, &command, 1);
        ratsnake_snake(world, 0, &snake, sizeof snake);
        command = (RatsnakeCommand){RATSNAKE_STEER, 0, aim_at_nearest_mouse(world, snake.head)};
    }
    printf("score %u, hash %016llx\n", snake.score, (unsigned long long)ratsnake_hash(world));
    ratsnake_destroy(world);
}
