// What detentd is told when it serves. One table gives each flag its default, its bounds, its line of help
// and its environment variable: --foo-bar is DETENT_FOO_BAR.

#pragma once

#include "log.h"
#include "server.h"

typedef struct {
    server_options server; // less the address and the keys, which come from the next two
    const char *address;
    name_list secret_paths;
    bool insecure;
    name_list scenes;
    log_level log_level;
    log_format log_format;
    ARRAY(char *) copies; // of the variables that were split into lists
} settings;

// Takes each setting from its flag, or else its variable, or else its default. Says what is wrong on
// standard error. Free the settings whatever the result.
bool settings_read(settings *self, int argc, char **argv);
void settings_free(settings *self);

void settings_print_help(void);
