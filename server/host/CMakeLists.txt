detent_layer(host
    SOURCES audience.c cadence.c caller.c directory.c inbox.c load.c log.c requests.c room.c server.c session.c
            ticker.c worker.c
    PUBLIC net replicate scenes Threads::Threads)
