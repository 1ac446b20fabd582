// The `ignore` of a query or a radial impulse: the bodies that it passes over.

#pragma once

#include "body.h"

bool ignored_check(pb_ref *const *refs, size_t count, fault *why);
bool ignored_includes(pb_ref *const *refs, size_t count, const sim_entity *entity);
