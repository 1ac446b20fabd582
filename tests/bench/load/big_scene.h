// A square world at the arena's density, of any size. Of every 50 bodies, one is a seat, 10 are balls
// that never stop, and the rest are crates that fall asleep. Players see about 100 bodies.
//
// Balls and players hit each other and the walls, but pass over the crates. Otherwise they would
// soon have woken them all, and the number that move would not be the number asked for.

#pragma once

#include "scratch.h"

#define BIG_SCENE_WORLD "big"

enum { BODIES_PER_SEAT = 50, BALLS_PER_SEAT = 10 };

// Writes a scene of `side` × `side` bodies, and four walls.
scratch big_scene_create(int side);
