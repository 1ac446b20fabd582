add_library(libdetent_predict SHARED predict.c)
target_include_directories(libdetent_predict PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(libdetent_predict PUBLIC libdetent PRIVATE predictor)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(libdetent_predict PRIVATE "LINKER:--version-script=${exports},--as-needed")
set_target_properties(libdetent_predict PROPERTIES
    OUTPUT_NAME detent-predict EXPORT_NAME predict VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS "${exports}")

# For `detent`, beside libdetent_static.
detent_layer(libdetent_predict_static PUBLIC libdetent_static PRIVATE predictor)
target_include_directories(libdetent_predict_static PUBLIC include)
