# The predictor as a WebAssembly module, which client/web/scripts/wasm.js builds and src/predict/link.ts loads.

add_compile_options(-Oz -flto)

# Only the headers of these are used, and Clang finds the system's.
foreach(library box2d::box2d PkgConfig::protobuf_c Threads::Threads libdetent_headers)
    add_library(${library} INTERFACE IMPORTED)
endforeach()
target_include_directories(libdetent_headers INTERFACE "${PROJECT_SOURCE_DIR}/client/lib/include")
find_program(PROTOC_C protoc-c REQUIRED)
foreach(folder proto server/engine client/lib/mirror client/predict/core)
    add_subdirectory("${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${folder}" EXCLUDE_FROM_ALL)
endforeach()

# Box2D's heap starts just below this, and link.ts sets the first of it aside for our data and stack.
math(EXPR data_start 0x510000)

add_library(wasm_runtime OBJECT table.c memory.c protobuf.c)
set_source_files_properties(table.c memory.c PROPERTIES COMPILE_OPTIONS "-fno-builtin;-fno-lto")
target_include_directories(wasm_runtime PUBLIC .)
target_link_libraries(wasm_runtime PRIVATE proto_wire)
target_link_options(wasm_runtime INTERFACE -mexec-model=reactor
                    LINKER:--import-memory,--import-table,--global-base=${data_start},-z,stack-size=1048576
                    LINKER:--export=malloc,--export=free,--export=__heap_base,--strip-all,--compress-relocations)

function(wasm_module name source)
    add_executable(${name} "${source}")
    set_target_properties(${name} PROPERTIES SUFFIX .wasm LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PRIVATE wasm_runtime ${ARGN})
endfunction()

wasm_module(engine exports.c predictor)
set(test_source "${PROJECT_SOURCE_DIR}/tests/web/predict/test_engine.c")
if(EXISTS "${test_source}") # The container is built without the tests.
    wasm_module(test_engine "${test_source}" sim)
endif()
