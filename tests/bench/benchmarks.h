// The benchmarks. Each gives its figures to report.h, and has a row in bench.c.

#pragma once

void bench_capacity(void);
void bench_control(void);
void bench_vehicles(void);
