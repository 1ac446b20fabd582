# Every JSON file here becomes a built-in scene, named after its stem.
file(GLOB files CONFIGURE_DEPENDS *.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(SIZE "${file}" size)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND table "{\"${name}\", (const unsigned char[]){${bytes}}, ${size}},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_scenes.inc CONTENT "${table}")

detent_layer(scenes PUBLIC proto_json sim)
target_include_directories(scenes PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
