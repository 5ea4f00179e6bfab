#include "viewer/input/event_queue.h"

#include <assert.h>

static Event *place(EventQueue *queue, size_t index) {
    return &queue->events[(queue->first + index) % EVENT_QUEUE_SIZE];
}

static bool continues(const Event *event, const Event *last) {
    return (event->kind == EVENT_MOTION || event->kind == EVENT_WHEEL) && event->kind == last->kind &&
           event->button == last->button && event->shift == last->shift;
}

void event_queue_push(EventQueue *queue, const Event *event) {
    assert(event->kind != EVENT_DROP); // its paths would not last
    Event *last = queue->count ? place(queue, queue->count - 1) : NULL;
    if (last && continues(event, last)) {
        last->x = event->x;
        last->y = event->y;
        last->dx += event->dx;
        last->dy += event->dy;
    } else if (queue->count < EVENT_QUEUE_SIZE) {
        *place(queue, queue->count++) = *event;
    }
}

bool event_queue_pop(EventQueue *queue, Event *event) {
    if (queue->count == 0) return false;
    *event = *place(queue, 0);
    queue->first = (queue->first + 1) % EVENT_QUEUE_SIZE;
    queue->count--;
    return true;
}
