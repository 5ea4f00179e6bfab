#include "frontends/browser/link.h"

#include "base/vec.h"

#include <math.h>

// 15 Mbit/s at 30 frames a second, however good the link is.
static const double most_bytes = 60e3, longest_queue_seconds = 0.035;

Link link_create(void) { return (Link){.quickest = INFINITY, .quality = 60}; }

void link_note_sent(Link *link, size_t jpeg_size, double now) {
    link->sent_at[link->in_flight] = now;
    link->sizes[link->in_flight++] = jpeg_size;
}

void link_note_shown(Link *link, double now) {
    if (link->in_flight == 0) return;
    double seconds = now - link->sent_at[0];
    link->quickest = fmin(link->quickest, seconds);
    double excess =
        fmax((double)link->sizes[0] / most_bytes, (seconds - link->quickest) / longest_queue_seconds);
    if (link->sizes[0] > 0)
        link->quality = clamp(link->quality * clamp(1 + 0.25 * (1 - excess), 0.75, 1.05), 5, 85);
    link->sent_at[0] = link->sent_at[1];
    link->sizes[0] = link->sizes[1];
    link->in_flight--;
}
