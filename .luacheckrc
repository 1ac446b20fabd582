-- For rules: see docs/rules.md.
std = "lua54"
globals = { "on", "state", "timers" }
read_globals = { "world" }
not_globals = { "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package", "require", "warn" }
max_line_length = 120
