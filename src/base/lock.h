// Lets one thread at a time through.
#pragma once

typedef struct Lock Lock;

// NULL when out of memory.
Lock *lock_create(void);
void lock_destroy(Lock *lock); // accepts NULL

void lock_take(Lock *lock);
void lock_give(Lock *lock);
