// The command that strikes every body near a point.

#pragma once

#include "command.h"

extern const command_type radial_impulse_commands[];
