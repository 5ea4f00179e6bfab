// A flag that threads can wait for. What a thread wrote before opening it is seen by those that pass.
#pragma once

#include <stdbool.h>

typedef struct Gate Gate;

// It starts shut. NULL when out of memory.
Gate *gate_create(void);
void gate_destroy(Gate *gate); // accepts NULL

void gate_open(Gate *gate);
void gate_shut(Gate *gate);
// Returns whether it is open, as soon as it is or after so many seconds, which may be INFINITY.
bool gate_wait(Gate *gate, double seconds);
