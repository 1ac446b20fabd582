// How a bot plays football.

#pragma once

#include <detent.h>

// Sends the input for the world as the client's mirror has it.
void tactics_play(detent_client *client);
