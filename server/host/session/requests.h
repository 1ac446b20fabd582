// Checks each request of a session and takes it to whatever answers it.

#pragma once

#include "session.h"

// Returns the session's own worker once it has dealt with the request. Otherwise the request is to
// be offered again: on the worker returned, or for NULL when the answers that are owed have come.
worker *requests_handle(session *from, pb_client_message *message);
