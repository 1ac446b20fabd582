// The server's limits and timeouts as options, each with its default and its line of help.

#pragma once

#include "options.h"
#include "server.h"

enum { TUNABLES_COUNT = 19, TUNABLES_FIRST_OPTION = 256 };

void tunables_set_defaults(server_options *options);

// Fills in getopt's entries, whose `val` counts from TUNABLES_FIRST_OPTION.
void tunables_list_options(struct option known[TUNABLES_COUNT]);

// Parses `optarg`, or says what is wrong with it.
bool tunables_read(int option, server_options *options);

void tunables_print_help(void);
