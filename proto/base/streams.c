#include "streams.h"

#include <fcntl.h>
#include <unistd.h>

void streams_reserve(void) {
    int lowest;
    do
        lowest = open("/", O_PATH | O_CLOEXEC);
    while (lowest >= 0 && lowest <= STDERR_FILENO);
    if (lowest >= 0)
        close(lowest);
}
