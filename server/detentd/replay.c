// detentd replay: a recording, played again and checked.

#include "modes.h"
#include "options.h"
#include "printer.h"
#include "replayer.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path, *address;
    printer lines;
} plan;

static bool read_options(int argc, char **argv, plan *out) {
    static const struct option known[] = {{"listen", required_argument, NULL, 'l'}, PRINTER_OPTIONS, {0}};
    *out = (plan){.lines = PRINTER_DEFAULTS};
    bool prints = false;
    for (int option; (option = options_next(argc, argv, known)) != -1;) {
        prints |= option != 'l';
        if (option == 'l')
            out->address = optarg;
        else if (!printer_read_option(&out->lines, option))
            return false;
    }
    out->path = argv[optind];
    if (argc - optind != 1)
        options_refuse("replay takes one recording: a .detrec file");
    else if (out->address && prints)
        options_refuse("replay --listen prints no state, so it takes no other option");
    else
        return true;
    return false;
}

static void say(const char *path, const char *message) {
    char text[1024];
    snprintf(text, sizeof text, "%s: %s", path, message);
    text_make_printable(text);
    fprintf(stderr, "detentd: %s\n", text);
}

static int run(replayer *recording, sim *world, const plan *setup) {
    static const int statuses[] = {[REPLAY_ENDED] = EXIT_SUCCESS,
                                   [REPLAY_CUT_SHORT] = EXIT_SUCCESS,
                                   [REPLAY_DIFFERS] = EXIT_FAILURE,
                                   [REPLAY_DAMAGED] = EXIT_USAGE};
    replay_status status;
    fault why;
    while ((status = replayer_step(recording, &why)) == REPLAY_STEPPED) {
        if (!printer_print(&setup->lines, world))
            return EXIT_FAILURE;
    }
    if (!printer_flush())
        return EXIT_FAILURE;
    if (status != REPLAY_ENDED)
        say(setup->path, fault_describe(&why).text);
    return statuses[status];
}

int replay_main(int argc, char **argv) {
    plan setup;
    if (!read_options(argc, argv, &setup))
        return EXIT_USAGE;
    FILE *stream = strcmp(setup.path, "-") == 0 ? stdin : fopen(setup.path, "rbe");
    fault why;
    sim *world;
    replayer *recording = stream ? replayer_open(stream, &world, &why) : NULL;
    if (!recording) {
        say(setup.path, stream ? fault_describe(&why).text : strerror(errno));
        return EXIT_USAGE;
    }
    if (setup.address)
        return serve_replay(setup.address, recording, world);
    int status = run(recording, world, &setup);
    replayer_close(recording);
    sim_destroy(world);
    return status;
}
