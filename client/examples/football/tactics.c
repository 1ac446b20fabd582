#include "tactics.h"

#include <math.h>

static const double goal_x = 11, reach = 0.9; // m: the reach is from centre to centre, when touching the ball
static const double eagerness = 8;            // m/s for each metre to go

static double distance(detent_vec2 a, detent_vec2 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

// A team shares the first letter of its names.
static bool is_nearest_of_team(const detent_world *world, const detent_body *self, detent_vec2 ball) {
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *other = &world->bodies[i];
        if (other->seat && other->name[0] == self->name[0] &&
            distance(other->position, ball) < distance(self->position, ball))
            return false;
    }
    return true;
}

// Runs through the ball if it is behind it, and otherwise round it.
static detent_vec2 attack(detent_vec2 self, detent_vec2 ball, detent_vec2 goal) {
    double length = fmax(distance(ball, goal), 0.01);
    detent_vec2 aim = {(goal.x - ball.x) / length, (goal.y - ball.y) / length};
    double ahead = (self.x - ball.x) * aim.x + (self.y - ball.y) * aim.y;
    double aside = (self.y - ball.y) * aim.x - (self.x - ball.x) * aim.y;
    if (ahead < 0 && fabs(aside) < -0.7 * ahead)
        return (detent_vec2){ball.x - 0.3 * reach * aim.x, ball.y - 0.3 * reach * aim.y};
    double swerve = ahead > -reach / 2 ? copysign(1.3 * reach, aside) : 0;
    return (detent_vec2){ball.x - 1.5 * reach * aim.x - swerve * aim.y,
                         ball.y - 1.5 * reach * aim.y + swerve * aim.x};
}

void tactics_play(detent_client *client) {
    const detent_world *world = detent_world_of(client);
    const detent_body *self = detent_body_by_id(client, world->seat),
                      *ball = detent_body_by_name(client, "ball");
    if (!self || !ball)
        return;
    double forward = self->name[0] == 'r' ? 1 : -1;
    detent_vec2 soon = {ball->position.x + ball->velocity.x / 6, ball->position.y + ball->velocity.y / 6};
    detent_vec2 spot = is_nearest_of_team(world, self, soon)
                           ? attack(self->position, soon, (detent_vec2){forward * goal_x, 0})
                           : (detent_vec2){soon.x / 2 - forward * 3, -soon.y / 2};

    // Each wavers in its own rhythm, so that two never lean on the ball for ever.
    double waver = (double)world->tick / world->tick_rate * (1 + self->id / 3.0);
    detent_target_velocity run = {.velocity = {eagerness * (spot.x - self->position.x) + cos(waver),
                                               eagerness * (spot.y - self->position.y) + 2 * sin(waver)}};
    double speed = hypot(run.velocity.x, run.velocity.y), most = self->limits.max_speed;
    if (most > 0 && speed > most)
        run.velocity = (detent_vec2){run.velocity.x * most / speed, run.velocity.y * most / speed};
    detent_send_input(client, &(detent_input){.velocity = &run}, NULL);
}
