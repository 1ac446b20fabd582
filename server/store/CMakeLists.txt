detent_layer(store
    SOURCES archive.c checkpoint.c folder.c recorder.c records.c replayer.c scribe.c store.c vault.c
    PUBLIC sim PkgConfig::uv
    PRIVATE log PkgConfig::openssl)
