option(DETENT_VIEWER "Build the viewer into detentd; needs Node.js and npm" ON)

# Every build folder shares the source tree's node_modules, and takes this lock to change or use it.
set(lock "${PROJECT_SOURCE_DIR}/.cache/viewer.lock")
set(page "${CMAKE_CURRENT_SOURCE_DIR}/missing.html")

if(DETENT_VIEWER)
    include(modules.cmake)
    install_modules("${lock}" trouble)
    if(trouble)
        message(WARNING "Building without the viewer, as ${trouble}\n-DDETENT_VIEWER=OFF stops trying.")
    else()
        set(page "${CMAKE_CURRENT_BINARY_DIR}/viewer.html")
        set(web "${PROJECT_SOURCE_DIR}/client/web")
        file(GLOB_RECURSE viewer CONFIGURE_DEPENDS "${web}/viewer/*" "${web}/scripts/*")
        file(GLOB_RECURSE imported CONFIGURE_DEPENDS "${web}/src/*.ts" "${PROJECT_SOURCE_DIR}/proto/detent/v1/*.proto")
        list(FILTER imported EXCLUDE REGEX "/src/generated/") # Bundling writes these.
        add_custom_command(
            OUTPUT "${page}"
            COMMAND "${CMAKE_COMMAND}" "-DNODE=${NODE}" "-DPROTOC=${PROTOC_C}" "-DWEB=${web}" "-DLOCK=${lock}"
                    "-DOUTPUT=${page}" -P "${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake"
            DEPENDS ${viewer} ${imported} "${PROJECT_SOURCE_DIR}/package-lock.json" bundle.cmake
            COMMENT "Bundling the viewer"
            VERBATIM)

        check_wasm_tools(absent)
        if(absent)
            message(WARNING "The viewer will not predict. For that, run: sudo apt-get install${absent}")
        else()
            set(predictor "${CMAKE_CURRENT_BINARY_DIR}/predictor.js.gz")
            set(folders client/lib/include client/lib/mirror client/predict proto server/engine client/web/scripts)
            list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*")
            file(GLOB_RECURSE engine CONFIGURE_DEPENDS ${folders})
            add_custom_command(
                OUTPUT "${predictor}" copyright-predictor
                COMMAND "${CMAKE_COMMAND}" "-DNODE=${NODE}" "-DWEB=${web}" "-DLOCK=${lock}" "-DOUTPUT=${predictor}"
                        -P "${CMAKE_CURRENT_SOURCE_DIR}/predictor.cmake"
                DEPENDS ${engine} "${PROJECT_SOURCE_DIR}/package-lock.json" predictor.cmake
                COMMENT "Building the predictor as WebAssembly"
                VERBATIM)
        endif()
    endif()
endif()

# The source is named after the file, so that going back to an older one is seen as a change.
function(embed name file)
    cmake_path(GET file STEM stem)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.c")
    add_custom_command(
        OUTPUT "${source}"
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUT=${file}" "-DOUTPUT=${source}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
        DEPENDS ${file} embed.cmake
        COMMENT "Embedding ${name}"
        VERBATIM)
    set(sources ${sources} "${source}" PARENT_SCOPE)
endfunction()

embed(page_html "${page}")
embed(page_predictor "${predictor}")
detent_layer(page SOURCES ${sources})
