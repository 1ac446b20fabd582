detent_layer(physics PUBLIC geometry PRIVATE box2d::box2d Threads::Threads)

# Parsing these is a third of the time to compile each file.
target_precompile_headers(physics PRIVATE <algorithm> <box2d/box2d.h> <functional> <memory> <set> <vector>)
foreach(part drive query surface)
    add_subdirectory(${part})
    target_precompile_headers(physics_${part} REUSE_FROM physics)
endforeach()

if(WASI)
    add_subdirectory(wasm)
else()
    add_subdirectory(overrides)
endif()
