// Commands that apply together or not at all.
//
// Box2D cannot undo anything exactly, so a batch is first run in a trial world, which alone can refuse it.
// The real world then takes only the step of each command that has no way to fail.

#pragma once

#include "command.h"

bool batch_validate(sim *world, const command *order, fault *why);
bool batch_check(sim *world, const command *order, fault *why);
void batch_apply(sim *world, const command *order);
