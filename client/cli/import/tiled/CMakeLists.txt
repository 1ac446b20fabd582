detent_layer(import_tiled PUBLIC import_geometry proto_json PRIVATE PkgConfig::expat PkgConfig::zlib PkgConfig::zstd)
