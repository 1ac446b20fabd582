detent_layer(net PUBLIC proto_wire PkgConfig::uv)
add_subdirectory(http)
add_subdirectory(transport)
