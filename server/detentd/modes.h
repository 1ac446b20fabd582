// The things that detentd can be asked to do. Each returns the exit status.

#pragma once

#include "replayer.h"

int serve_main(int argc, char **argv);
int simulate_main(int argc, char **argv);
int scene_main(int argc, char **argv);
int annotations_main(int argc);
int replay_main(int argc, char **argv);

// Serves one recording, and takes ownership of it and of its world.
int serve_replay(const char *address, replayer *recording, sim *world);
