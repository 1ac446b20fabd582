#pragma once

#include "job.h"

// Runs trials at rising loads until one gives way, and reports the highest that held.
exit_status capacity_find(job *work);
