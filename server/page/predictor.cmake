# Builds the predictor's engine with the package in WEB, as OUTPUT.
file(LOCK "${LOCK}") # Every build folder shares the source tree's build/wasm.
execute_process(COMMAND "${NODE}" "${WEB}/scripts/engine.js" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
