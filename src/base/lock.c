#include "base/lock.h"

#include <pthread.h>
#include <stdlib.h>

struct Lock {
    pthread_mutex_t mutex;
};

Lock *lock_create(void) {
    Lock *lock = malloc(sizeof *lock);
    if (lock) pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void lock_destroy(Lock *lock) {
    if (lock) pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void lock_take(Lock *lock) { pthread_mutex_lock(&lock->mutex); }
void lock_give(Lock *lock) { pthread_mutex_unlock(&lock->mutex); }
