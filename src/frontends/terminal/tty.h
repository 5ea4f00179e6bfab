// The controlling terminal, in raw mode and on its alternate screen. It is put back however the program ends,
// and while it is suspended. Signals are the process's, so there is only one.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    int columns, rows;
    int width, height; // in pixels; 0 if the system does not know
} TtySize;

bool tty_open(Error *error);
void tty_close(void);
TtySize tty_size(void);
// Whether it has come back from a suspension, with a blank screen, since the last call.
bool tty_was_resumed(void);

void tty_write(const void *bytes, size_t size);
// Until there is something to read.
void tty_wait(double seconds);
// Does not wait. Returns how many bytes there were, or -1 once the terminal has gone.
long tty_read(char *bytes, size_t room);
