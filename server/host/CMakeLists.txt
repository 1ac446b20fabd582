detent_layer(host
    SOURCES audience.c auth.c cadence.c caller.c conduct.c creation.c directory.c drain.c exposition.c inbox.c
            keeper.c load.c membership.c metrics.c notices.c opening.c permissions.c players.c players_saving.c
            requests.c room.c room_replay.c room_requests.c room_storage.c server.c session.c ticker.c web.c
            worker.c
    PUBLIC log net replicate scenes store Threads::Threads
    PRIVATE page PkgConfig::jwt)
