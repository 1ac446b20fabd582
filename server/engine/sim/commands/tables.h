// The commands that every world has, whatever its behaviours.

#pragma once

#include "command.h"

extern const command_type body_commands[], update_commands[], joint_commands[];
