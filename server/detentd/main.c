#include "modes.h"
#include "scenes.h"
#include "settings.h"
#include "streams.h"

#include <stdio.h>
#include <string.h>

static void print_help(void) {
    printf("Usage: detentd [OPTION]...\n"
           "       detentd simulate SCENE --ticks N [OPTION]...\n"
           "       detentd replay FILE [OPTION]...\n"
           "       detentd scene SCENE [--canonical-json]\n"
           "       detentd annotations\n"
           "       detentd --help | --version\n"
           "\n"
           "Runs 2D physics worlds on fixed ticks and serves them over TCP and WebSocket, with a\n"
           "viewer for the browser on the same port.\n"
           "\n");
    settings_print_help();
    printf("\n"
           "simulate runs one world offline, as fast as it will go, and prints its state as JSON.\n"
           "\n"
           "  --ticks N               how many ticks to run\n"
           "  --every K               print ticks K, 2K and so on (1)\n"
           "  --commands FILE         commands to apply, one a line; - is standard input\n"
           "  --hash                  add the state's hash to each line\n"
           "  --telemetry             add each vehicle's telemetry\n"
           "  --contacts              also print contact and contactEnded events\n"
           "\n"
           "replay plays a recording again, checks every tick against it, and prints what simulate\n"
           "would. It takes --every, --hash, --telemetry and --contacts, or else:\n"
           "\n"
           "  --listen HOST:PORT      show it in the viewer, at its own speed\n"
           "\n"
           "scene prints a scene file or a built-in scene, as one line of JSON.\n"
           "\n"
           "  --canonical-json        in the form that every protobuf library reads\n"
           "\n"
           "annotations prints the types that rules use, for the Lua language server.\n"
           "\n"
           "Built-in scenes: %s\n"
           "\n"
           "Examples:\n"
           "  detentd --scene arena\n"
           "  detentd --listen 127.0.0.1:0 --scene level1.json --scene level2.json\n"
           "  detentd simulate level1.json --commands turn.jsonl --ticks 120 --every 30\n"
           "  detentd --scene arena --data-dir data --record\n"
           "  detentd replay data/recordings/arena-20270101T120000Z.detrec --every 60\n",
           scenes_list().text);
}

int main(int argc, char **argv) {
    streams_reserve();
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help();
            return 0;
        }
        if (strcmp(argv[i], "--version") == 0) {
            puts("detentd " DETENT_VERSION);
            return 0;
        }
    }
    if (argc > 1 && strcmp(argv[1], "simulate") == 0)
        return simulate_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "replay") == 0)
        return replay_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "scene") == 0)
        return scene_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "annotations") == 0)
        return annotations_main(argc - 1);
    return serve_main(argc, argv);
}
