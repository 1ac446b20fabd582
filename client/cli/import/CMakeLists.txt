detent_layer(cli_import PUBLIC cli_verbs PRIVATE import_level)
foreach(folder geometry tiled select level)
    add_subdirectory(${folder})
endforeach()
