#include "help.h"

#include <string.h>

enum { LABEL_WIDTH = 26 };

static const char overview[] = "worlds\n"
                               "watch arena\n"
                               "turn arena crate1 90deg --wait\n"
                               "move arena crate1 2 -1\n"
                               "bots --world arena --players 8\n"
                               "turn --help";

void help_print_usage(FILE *out, const verb *action) {
    fprintf(out, "Usage: detent %s", action ? action->name : "VERB [ARGUMENT]...");
    for (parameter_id id = 0; action && id < PARAMETER_COUNT; id++) {
        if (OPERANDS & ONLY(id) & action->required)
            fprintf(out, " %s", parameters[id].words);
        else if (OPERANDS & ONLY(id) & action->optional)
            fprintf(out, " [%s]", parameters[id].words);
    }
    fputs(" [OPTION]...\n", out);
}

static void print_parameters(const char *heading, parameter_set chosen) {
    if (chosen)
        printf("\n%s:\n", heading);
    for (parameter_id id = 0; id < PARAMETER_COUNT; id++) {
        if (!(chosen & ONLY(id)))
            continue;
        const parameter *item = &parameters[id];
        int used = item->option ? printf("  %s ", item->option) : printf("  ");
        printf("%-*s %s", LABEL_WIDTH + 2 - used, item->words ? item->words : "", item->help);
        if (item->fallback)
            printf(" (default: %s)", item->fallback);
        putchar('\n');
    }
}

static void print_examples(const char *lines) {
    puts("\nExamples:");
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        printf("  detent %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void help_print(const verb *action) {
    help_print_usage(stdout, action);
    if (action) {
        printf("\n%s.\n", action->summary);
        if (action->details)
            puts(action->details);
        print_parameters("Arguments", action->required | action->optional);
    } else {
        puts("\nControls a Detent physics server. To start one: detentd --scene arena\n\nVerbs:");
        for (size_t i = 0; i < verb_count; i++)
            printf("  %-13s %s\n", verbs[i].name, verbs[i].summary);
    }
    print_parameters("Options of every verb", COMMON_OPTIONS);
    print_examples(action ? action->examples : overview);
    puts("\nExit status: 0 for success, 2 for bad usage or a bad file, 1 for anything else.");
}
