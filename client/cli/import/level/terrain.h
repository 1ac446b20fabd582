// The tile layers, merged into a few static bodies.

#pragma once

#include "stamps.h"

// Takes the stamps of each of the map's layers, and puts its bodies ahead of those that the scene has.
bool terrain_add(draft *scene, stamps *layers);
