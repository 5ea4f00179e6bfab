// What the viewer tells the user in words.
#pragma once

#include "base/error.h"
#include "viewer/input/keys.h"

typedef struct {
    double now;              // the frame's time, in seconds
    const KeyLayout *layout; // for naming keys
    Error note;
    double note_until;
    Error problem; // stays until it is dismissed or a model opens
} Messages;

// Shows a note for long enough to read it, in place of the last.
void messages_say(Messages *messages, const char *format, ...) PRINTF_LIKE(2);
// Shows a problem, and reports it on stderr.
void messages_complain(Messages *messages, const Error *error);
// The same, unless it is on the screen already: for what may go wrong in every frame.
void messages_complain_once(Messages *messages, const Error *error);

static inline const char *messages_note(const Messages *messages) {
    return messages->now < messages->note_until ? messages->note.message : "";
}
