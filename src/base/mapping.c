// Touching a mapped page that its file no longer has raises SIGBUS. Copying the file would avoid that, but
// takes as much memory again as the file, and time to fill it. So for as long as some mapping is open, a
// handler puts zeros in the place of the lost pages and lets the reader run on to its end. Faults elsewhere
// go to the process's own handler, which is put back when the last mapping closes.
#include "base/mapping.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

// ThreadSanitizer takes a new mapping for a write, and so for a race with the other readers. They see either
// the old page or the new, so it is not told.
#ifdef __SANITIZE_THREAD__
#include <sys/syscall.h>
#define MAP_UNSEEN(...) ((void *)syscall(SYS_mmap, __VA_ARGS__))
#else
#define MAP_UNSEEN mmap
#endif

enum { MAX_MAPPINGS = 256 };

struct Mapping {
    _Atomic(uint8_t *) bytes; // NULL while the slot is free; set after `size`
    atomic_size_t size;
    atomic_bool lost_bytes;
};

// A signal handler is given no context, so this has to be global. The handler only reads it, without the
// lock.
static struct {
    pthread_mutex_t lock;
    Mapping slots[MAX_MAPPINGS];
    int open_count;
    size_t page_size;
    struct sigaction displaced;
} guard = {.lock = PTHREAD_MUTEX_INITIALIZER};

// A fault on a thread that blocks SIGBUS ends the process, whatever the handler.
static _Thread_local struct {
    int open_count;
    bool blocked_faults;
} this_thread;

static bool replace_with_zeros(Mapping *mapping, const void *address) {
    uint8_t *bytes = mapping->bytes;
    size_t size = mapping->size, offset = (uintptr_t)address - (uintptr_t)bytes;
    if (!bytes || offset >= size) return false;
    offset -= offset % guard.page_size;
    mapping->lost_bytes = true;
    return MAP_UNSEEN(bytes + offset, size - offset, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                      0L) != MAP_FAILED;
}

static void on_fault(int number, siginfo_t *info, void *context) {
    bool is_fault = info->si_code > 0; // rather than sent by kill(), which gives no address
    for (int i = 0; is_fault && i < MAX_MAPPINGS; i++)
        if (replace_with_zeros(&guard.slots[i], info->si_addr)) return;
    const struct sigaction *host = &guard.displaced;
    if (host->sa_handler == SIG_DFL || (host->sa_handler == SIG_IGN && is_fault)) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (host->sa_handler != SIG_IGN) {
        host->sa_flags &SA_SIGINFO ? host->sa_sigaction(number, info, context) : host->sa_handler(number);
    }
}

static void install_handler(void) {
    guard.page_size = (size_t)sysconf(_SC_PAGESIZE);
    struct sigaction present;
    sigaction(SIGBUS, NULL, &present);
    if (present.sa_sigaction == on_fault) return; // put back by a host that had replaced it for a while
    guard.displaced = present;
    // Go requires SA_ONSTACK of every handler in its process.
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              NULL);
}

// A handler that the host has installed meanwhile stays.
static void remove_handler(void) {
    struct sigaction present;
    sigaction(SIGBUS, NULL, &present);
    if (present.sa_sigaction == on_fault) sigaction(SIGBUS, &guard.displaced, NULL);
}

// Returns whether they were blocked.
static bool mask_faults(int how) {
    sigset_t faults, before;
    sigemptyset(&faults);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(how, &faults, &before);
    return sigismember(&before, SIGBUS);
}

static Mapping *claim_slot(uint8_t *bytes, size_t size) {
    pthread_mutex_lock(&guard.lock);
    Mapping *slot = guard.open_count < MAX_MAPPINGS ? guard.slots : NULL;
    if (slot) {
        while (slot->bytes) slot++;
        slot->size = size;
        slot->lost_bytes = false;
        slot->bytes = bytes;
        if (guard.open_count++ == 0) install_handler();
    }
    pthread_mutex_unlock(&guard.lock);
    return slot;
}

Mapping *mapping_open(int descriptor, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return NULL;
    Mapping *mapping = claim_slot(bytes, size);
    if (!mapping) munmap(bytes, size);
    if (mapping && this_thread.open_count++ == 0) this_thread.blocked_faults = mask_faults(SIG_UNBLOCK);
    return mapping;
}

void mapping_close(Mapping *mapping) {
    assert(this_thread.open_count > 0);
    if (--this_thread.open_count == 0 && this_thread.blocked_faults) mask_faults(SIG_BLOCK);
    pthread_mutex_lock(&guard.lock);
    size_t size = mapping->size;
    uint8_t *bytes = atomic_exchange(&mapping->bytes, NULL);
    if (--guard.open_count == 0) remove_handler();
    pthread_mutex_unlock(&guard.lock);
    munmap(bytes, size);
}

const uint8_t *mapping_bytes(const Mapping *mapping) { return mapping->bytes; }
bool mapping_lost_bytes(const Mapping *mapping) { return mapping->lost_bytes; }
