// A thread for one long job beside the frames, such as loading a file.
#pragma once

typedef struct Thread Thread;

// NULL when the system has no thread to give.
Thread *thread_start(void (*run)(void *context), void *context);
// Waits for the thread and frees it. Accepts NULL.
void thread_join(Thread *thread);
// Instead of joining, in a forked child: the thread exists only in the parent.
void thread_forget(Thread *thread);

// From now on the calling thread, and any that it starts, give way to the threads that draw.
void thread_lower_priority(void);
void thread_sleep(double seconds);
