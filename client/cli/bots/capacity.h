#pragma once

#include "report_files.h"

// Runs tests at rising loads until one fails, and reports the highest that held.
exit_status capacity_find(context *ctx, const report_files *files);
