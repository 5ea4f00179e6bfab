// How much the way to the page can take. The page confirms each picture, and a confirmation that takes longer
// than the quickest did has waited in a queue.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LINK_WINDOW = 2 }; // the most pictures in flight

typedef struct {
    double sent_at[LINK_WINDOW]; // the oldest first
    size_t sizes[LINK_WINDOW];   // 0 for one that says nothing about the quality
    int in_flight;
    double quickest; // seconds
    double quality;  // for the next JPEG
} Link;

Link link_create(void);
void link_note_sent(Link *link, size_t jpeg_size, double now);
void link_note_shown(Link *link, double now);
