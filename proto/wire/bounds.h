// What a world accepts. Most of these keep Box2D, whose asserts are live, inside the range where
// single precision works. docs/scenes.md lists them for users.

#pragma once

#define MAX_COORDINATE 1e4     // m; floats are a millimetre apart here
#define MIN_RADIUS 0.01        // m
#define MAX_RADIUS 100.0       // m, of a shape that moves
#define MIN_EDGE 0.02          // m; Box2D merges points that are 5 mm apart
#define MIN_THICKNESS 0.005    // m
#define MAX_OFFSET_RATIO 100.0 // a dynamic shape's distance from the origin over its size
#define MIN_DENSITY 1e-4       // kg/m²
#define MAX_DENSITY 1e6
#define MAX_FRICTION 100.0
#define MAX_RESTITUTION_THRESHOLD 1e4 // m/s; nothing moves so fast
#define MAX_GRIP 10.0
#define MAX_DAMPING 1e4 // 1/s
#define MAX_GRAVITY 1e4 // m/s²
#define MAX_GRAVITY_SCALE 100.0
#define MAX_ANGLE 1e9     // rad; a double still wraps well here
#define MIN_AREA_SIDE 0.1 // m
#define MAX_AREA_SIDE 1e5
#define MIN_LIMIT 1e-9 // any limit of speed, acceleration or effort
#define MAX_LIMIT 1e15
#define MAX_QUERY_AGE 0.5 // s

enum {
    MIN_TICK_RATE = 10, // Hz
    MAX_TICK_RATE = 240,
    MAX_ITERATIONS = 100,
    MAX_NAME = 64,        // bytes
    MAX_USER_DATA = 4096, // bytes
    MAX_BODY_PROPERTIES = 64,
    MAX_WORLD_PROPERTIES = 1024,
    MAX_PROPERTY_NAME = 64,  // bytes
    MAX_PROPERTY_TEXT = 256, // bytes

    MAX_CHAIN_VERTICES = 20000,
    MAX_BODIES = 20000,
    MAX_JOINTS = 20000,
    MAX_PARTS = 100000,      // in a world: circles, convex pieces and edges
    MAX_DYNAMIC_PARTS = 512, // on one dynamic body
    MAX_CONTACTS = 100000,
    MAX_PAIRS = 5000000, // of overlapping bounding boxes; MAX_PARTS of the finest edges make 2.3 million
    MAX_PILE = 200,      // moving shapes on one point; the cost of a pile is the square of its size
    MAX_DESCRIPTION_BYTES = 16 << 20, // of all bodies, encoded; keeps a full snapshot sendable
    MAX_BATCH = 1000,                 // commands
    MAX_SCHEDULED_BYTES = 32 << 20,
    MAX_PLAYER_SCHEDULED = 256, // commands
    MAX_PLAYER_COMMAND = 1024,  // bytes, encoded, of one that is scheduled
};
