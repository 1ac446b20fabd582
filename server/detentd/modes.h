// The things that detentd can be asked to do. Each returns the exit status.

#pragma once

int serve_main(int argc, char **argv);
int simulate_main(int argc, char **argv);
