#include "viewer/messages.h"

#include "base/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double noticing_seconds = 3, seconds_per_letter = 0.03;

void messages_say(Messages *messages, const char *format, ...) {
    char *text = messages->note.message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof messages->note.message, format, arguments);
    va_end(arguments);
    printable_clean(text);
    messages->note_until = messages->now + noticing_seconds + seconds_per_letter * (double)strlen(text);
}

void messages_complain(Messages *messages, const Error *error) {
    messages->problem = *error;
    printable_clean(messages->problem.message);
    printable_report("", error->message);
}

void messages_complain_once(Messages *messages, const Error *error) {
    if (strcmp(error->message, messages->problem.message) != 0) messages_complain(messages, error);
}
