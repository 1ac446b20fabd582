#pragma once

#include "context.h"

// Runs tests at rising loads until one fails, and reports the highest that held.
exit_status capacity_find(context *ctx);
