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
    for (parameter_id id = 0; action && id < FIRST_OPTION; id++) {
        if (action->uses[id] != USE_NONE)
            fprintf(out, action->uses[id] == USE_REQUIRED ? " %s" : " [%s]", parameters[id].words);
    }
    fputs(" [OPTION]...\n", out);
}

static void print_parameter(const parameter *item) {
    int used = item->option ? printf("  %s ", item->option) : printf("  ");
    printf("%-*s %s", used < LABEL_WIDTH + 2 ? LABEL_WIDTH + 2 - used : 0, item->words ? item->words : "",
           item->help);
    if (item->fallback)
        printf(" (default: %s)", item->fallback);
    if (item->variable)
        printf(" [$%s]", item->variable);
    putchar('\n');
}

static void print_arguments(const verb *action) {
    size_t printed = 0;
    for (parameter_id id = 0; id < FIRST_COMMON_OPTION; id++) {
        if (action->uses[id] == USE_NONE)
            continue;
        if (printed++ == 0)
            puts("\nArguments:");
        print_parameter(&parameters[id]);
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
        print_arguments(action);
    } else {
        puts("\nControls a Detent physics server. To start one: detentd --scene arena\n\nVerbs:");
        for (size_t i = 0; i < verb_count; i++)
            printf("  %-16s %s\n", verbs[i]->name, verbs[i]->summary);
    }
    puts("\nOptions of every verb:");
    for (parameter_id id = FIRST_COMMON_OPTION; id < PARAMETER_COUNT; id++)
        print_parameter(&parameters[id]);
    print_examples(action ? action->examples : overview);
    puts("\nExit status: 0 for success, 2 for bad usage or a bad file, 1 for anything else.");
}
