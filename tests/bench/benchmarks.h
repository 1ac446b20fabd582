// The benchmarks. Each gives its figures to report.h, and has a row in bench.c.

#pragma once

void bench_arena(void);
void bench_floor(void);
void bench_shooter(void);
void bench_games(void);
void bench_bytes(void);
void bench_memory(void);
void bench_growth(void);
void bench_balance(void);
void bench_instructions(void);
void bench_lateness(void);
void bench_big(void);
void bench_websocket(void);
void bench_hostile(void);
void bench_neighbours(void);
void bench_storage(void);
void bench_control(void);
void bench_vehicles(void);
void bench_characters(void);
void bench_rules(void);
void bench_scripts(void);
void bench_viewer(void);
void bench_prediction(void);
void bench_python(void);
