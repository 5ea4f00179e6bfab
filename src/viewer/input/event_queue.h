// Events that wait their turn, because they build on a pick or a model that is about to come.
#pragma once

#include "viewer/input/event.h"

enum { EVENT_QUEUE_SIZE = 256 };

// A zeroed queue is empty.
typedef struct {
    Event events[EVENT_QUEUE_SIZE]; // a ring
    size_t first, count;
} EventQueue;

// A run of motions, or of turns of the wheel, becomes one event. So it takes hundreds of presses to fill
// the queue, and those beyond are dropped.
void event_queue_push(EventQueue *queue, const Event *event);
bool event_queue_pop(EventQueue *queue, Event *event);
