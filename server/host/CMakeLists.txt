detent_layer(host
    SOURCES audience.c auth.c cadence.c caller.c conduct.c directory.c drain.c exposition.c inbox.c load.c membership.c
            metrics.c notices.c opening.c permissions.c players.c requests.c room.c room_requests.c server.c session.c
            ticker.c web.c worker.c
    PUBLIC log net replicate scenes Threads::Threads
    PRIVATE page PkgConfig::jwt)
