# Every JSON file here becomes a built-in scene, named after its stem. The Lua files are their rules.
file(GLOB files CONFIGURE_DEPENDS *.json *.lua)
detent_embed(builtin_scenes.inc .json ${files})

detent_layer(scenes PUBLIC proto_json rules)
target_include_directories(scenes PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
