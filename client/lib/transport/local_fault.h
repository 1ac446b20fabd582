// Faults that arise on this side of the connection carry the library's own codes.

#pragma once

#include "detent.h"
#include "fault.h"

#define local_fault(why, code, ...) fault_set(why, (pb_error_code)(code), "", __VA_ARGS__)
