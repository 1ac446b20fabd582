// Help, written from the tables of verbs and parameters. A verb of NULL is the program as a whole.

#pragma once

#include "verbs.h"

#include <stdio.h>

void help_print(const verb *action);
void help_print_usage(FILE *out, const verb *action);
