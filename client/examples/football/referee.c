// The backend of two-a-side football: all of the rules, and none of the physics. See README.md.

#include <detent.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLAYERS = 4, GOALS_TO_WIN = 3, TIMEOUT_MS = 10000 };

typedef struct {
    detent_client *client;
    int red, blue;       // goals
    uint64_t kicked_off; // the tick that play last started on, or 0 before the match
    bool over;
} match;

static void announce(const match *game, const char *news) {
    char text[64];
    snprintf(text, sizeof text, "%s: red %d, blue %d", news, game->red, game->blue);
    detent_tell_player(game->client, NULL, 0, text, strlen(text));
    puts(text);
}

// One batch, so that no tick has the ball back and a player still in the goal.
static void kick_off(match *game, const char *news, int ball_x) {
    char commands[1024];
    snprintf(commands, sizeof commands,
             "[{\"teleport\": {\"body\": \"ball\", \"position\": {\"x\": %d}, \"velocity\": {}}},"
             " {\"teleport\": {\"body\": \"red1\", \"position\": {\"x\": -4, \"y\": 1}, \"velocity\": {}}},"
             " {\"teleport\": {\"body\": \"blue1\", \"position\": {\"x\": 4, \"y\": 1}, \"velocity\": {}}},"
             " {\"teleport\": {\"body\": \"red2\", \"position\": {\"x\": -7, \"y\": -1}, \"velocity\": {}}},"
             " {\"teleport\": {\"body\": \"blue2\", \"position\": {\"x\": 7, \"y\": -1}, \"velocity\": {}}}]",
             ball_x);
    const detent_message *reply =
        detent_wait(game->client, detent_batch(game->client, commands, NULL), TIMEOUT_MS);
    if (reply) {
        game->kicked_off = reply->tick;
        announce(game, news);
    } else {
        fprintf(stderr, "referee: cannot kick off: %s\n", detent_last_error(game->client)->text);
    }
}

static void finish(match *game, const char *news) {
    announce(game, news);
    detent_wait(game->client, detent_destroy_world(game->client, NULL), TIMEOUT_MS);
    game->over = true;
}

static bool is_named(const match *game, uint32_t id, const char *name) {
    const detent_body *body = detent_body_by_id(game->client, id);
    return body && strcmp(body->name, name) == 0;
}

// The ball can bounce out and in again before the kick-off takes effect. The tick tells that apart.
static void judge_goal(match *game, const detent_message *event) {
    if (!game->kicked_off || event->tick < game->kicked_off || !is_named(game, event->body, "ball"))
        return;
    bool for_red = is_named(game, event->sensor, "blueGoal");
    if ((for_red ? ++game->red : ++game->blue) == GOALS_TO_WIN)
        finish(game, for_red ? "red wins" : "blue wins");
    else
        kick_off(game, "goal", for_red ? 2 : -2);
}

static void judge(match *game, const detent_message *message) {
    if (message->kind == DETENT_MESSAGE_SENSOR_ENTERED)
        judge_goal(game, message);
    else if (message->kind == DETENT_MESSAGE_PLAYER_LEFT && game->kicked_off)
        finish(game, "abandoned");
    else if (message->kind == DETENT_MESSAGE_RECONNECTED && game->kicked_off)
        kick_off(game, "restart", 0); // A goal may have gone unseen.
    else if (message->kind == DETENT_MESSAGE_PLAYER_JOINED || message->kind == DETENT_MESSAGE_RECONNECTED)
        detent_list_players(game->client, NULL);
    else if (message->player_count >= PLAYERS && !game->kicked_off)
        kick_off(game, "kick-off", -2);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: DETENT_TOKEN=JWT football_referee HOST:PORT WORLD\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    detent_options options = {.address = argv[1], .token = getenv("DETENT_TOKEN"), .reconnect = true};
    detent_client *client = detent_connect(&options);
    match game = {.client = client};

    // It joins, with no seat, only to know the bodies by name.
    detent_join_options watcher = {.interest.snapshot_rate = 1};
    detent_subscription topics = {.topics = DETENT_TOPIC_SENSORS | DETENT_TOPIC_PLAYERS};
    if (detent_wait(client, detent_join(client, argv[2], &watcher), TIMEOUT_MS) &&
        detent_wait(client, detent_subscribe(client, NULL, &topics), TIMEOUT_MS)) {
        detent_list_players(client, NULL);
        const detent_world *world = detent_world_of(client);
        for (const detent_message *message;
             !game.over && world->joined && (message = detent_poll(client, -1));)
            judge(&game, message);
    }
    if (!game.over) {
        const detent_error *error = detent_last_error(client);
        fprintf(stderr, "referee: %s\n", error->code ? error->text : "the world was destroyed");
    }
    detent_close(client);
    return game.over ? 0 : 1;
}
