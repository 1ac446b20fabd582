add_subdirectory(support)

set(targets checkpoints commands frames http levels predictions recordings rules scenes snapshots websocket)
list(TRANSFORM targets APPEND _fuzz.c OUTPUT_VARIABLE entry_points)

if(NOT DETENT_FUZZ)
    # These cannot be linked without libFuzzer, but the compiler's warnings and lint still apply.
    add_library(fuzz_sources OBJECT ${entry_points} make_seeds.c)
    target_link_libraries(fuzz_sources PRIVATE log served host_session import_level test_prediction)
    return()
endif()

add_custom_target(fuzzers)
foreach(name IN LISTS targets)
    add_executable(${name}_fuzz ${name}_fuzz.c)
    target_link_libraries(${name}_fuzz PRIVATE fuzz_support)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzz)
endforeach()
target_link_libraries(commands_fuzz PRIVATE script_mutator served)
target_link_libraries(frames_fuzz PRIVATE host_session)
target_link_libraries(predictions_fuzz PRIVATE predictor)
target_link_libraries(rules_fuzz PRIVATE log)
target_link_libraries(levels_fuzz PRIVATE import_level)
target_link_libraries(recordings_fuzz PRIVATE file_mutator)
target_link_libraries(checkpoints_fuzz PRIVATE file_mutator)

# seeds/NAME and seeds/NAME.dict, for each target.
add_executable(make_seeds make_seeds.c)
target_link_libraries(make_seeds PRIVATE fuzz_support test_prediction)
set(seeds "${PROJECT_BINARY_DIR}/seeds")
file(MAKE_DIRECTORY "${seeds}")
file(GLOB scripts CONFIGURE_DEPENDS seeds/*.jsonl)
file(GLOB scenes CONFIGURE_DEPENDS seeds/*.json "${PROJECT_SOURCE_DIR}/server/scenes/*.json")
file(GLOB checkpoints CONFIGURE_DEPENDS ../fixtures/*.detsave)
set(levels "${PROJECT_SOURCE_DIR}/tests/fixtures/levels")
set(parts "${levels}/parts/terrain.tsx" "${levels}/parts/crate.tx")
add_custom_target(seeds
    COMMAND "${CMAKE_COMMAND}" -E rm -rf ${targets}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${targets}
    COMMAND "${CMAKE_COMMAND}" -E copy ${scenes} scenes
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/seeds/upgrade.http" http
    COMMAND "${CMAKE_COMMAND}" -E copy ${checkpoints} checkpoints
    COMMAND "${CMAKE_COMMAND}" -E copy "${levels}/old.json" levels
    COMMAND "${CMAKE_COMMAND}" -E cat "${levels}/sample.tmx" ${parts} > levels/sample
    COMMAND "${CMAKE_COMMAND}" -E cat "${levels}/infinite.tmj" ${parts} > levels/infinite
    COMMAND make_seeds ${scripts}
    WORKING_DIRECTORY "${seeds}"
    VERBATIM)
add_dependencies(fuzzers seeds)
foreach(name frames predictions snapshots)
    configure_file(protobuf.dict "${seeds}/${name}.dict" COPYONLY)
endforeach()
configure_file(levels.dict "${seeds}/levels.dict" COPYONLY)
