// A program's standard input, output and error.

#pragma once

// Call first in main. Holds the descriptor of each stream that is closed, so that no socket or file takes it
// and gets what was meant for the stream. Reading or writing that stream still fails.
void streams_reserve(void);
