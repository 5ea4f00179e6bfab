// The viewer in a web page, served on loopback to whoever has the token.
#pragma once

#include "viewer/frontend.h"

// Opening it prints the page's address as the first line of stdout.
extern const Frontend browser_frontend;
