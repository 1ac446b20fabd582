#include "settings.h"

bench_settings settings = {.rounds = 5};
