# Writes the viewer, from the package in WEB, as the one document OUTPUT.
file(LOCK "${LOCK}") # The schema's TypeScript is generated in the source tree.
set(ENV{PROTOC} "${PROTOC}")
execute_process(COMMAND "${NODE}" "${WEB}/scripts/generate.js" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NODE}" "${WEB}/viewer/build.js" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
