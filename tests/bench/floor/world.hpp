// An arena in bare Box2D, whose players are pushed along their headings.

#pragma once

#include <box2d/box2d.h>
#include <jansson.h>

#include <optional>
#include <vector>

constexpr unsigned tick_rate = 60; // Hz

struct Player {
    b2Body *body;
    int socket = -1;
    std::optional<float> heading; // rad
};

class World {
public:
    // Understands as much of a scene as the arena uses: bodies of one box or one circle.
    explicit World(const json_t *scene);

    void step();
    unsigned count_awake() const;

    std::vector<Player> players;

private:
    void add_body(const json_t *description);

    b2World physics{b2Vec2_zero};
};
