// Names and paths come from strangers' files, and must stay mere text wherever they are shown.
#pragma once

// Replaces each byte that is not valid UTF-8 with '?', as JSON needs.
void printable_repair(char *text);

// Also replaces control characters, line ends and direction overrides, for a terminal or the overlay.
void printable_clean(char *text);

// Writes "swoop: ", `kind` (such as "warning: ", or ""), the cleaned message and a line end to stderr.
void printable_report(const char *kind, const char *message);
