-- For rules and bots' scripts: see docs/rules.md and docs/bots.md.
std = "lua54"
globals = { "on", "state", "timers" }
read_globals = { "bot", "world" }
not_globals = { "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package", "require", "warn" }
max_line_length = 120
files["**/annotations.lua"] = { globals = { "bot" } }
