# Every file in `builtin` is a built-in script, named after its stem.
file(GLOB scripts CONFIGURE_DEPENDS builtin/*.lua)
detent_embed(builtin_scripts.inc .lua ${scripts})

detent_layer(cli_bot_script PUBLIC libdetent_static PRIVATE cli_output libdetent_timing sandbox)
target_include_directories(cli_bot_script PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
