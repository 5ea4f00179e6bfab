#include "geometry/rays/embree.h"

#include <stdint.h>
#include <string.h>

static bool explain(enum RTCError code, Error *error) {
    if (code == RTC_ERROR_OUT_OF_MEMORY) return error_out_of_memory(error);
    if (code == RTC_ERROR_CANCELLED) return error_set(error, "cancelled");
    if (code == RTC_ERROR_UNSUPPORTED_CPU) return error_set(error, "Embree does not run on this processor");
    return error_set(error, "Embree failed with its error %d", code);
}

bool embree_start(Embree *embree, Error *error) {
    if (embree->device) return true;
    if (!shared_library_load(SWOOP_EMBREE_SONAME, EMBREE_FUNCTIONS(SHARED_NAME), embree, error))
        return error_prefix(error, "rays need Embree");
    // Embree builds with TBB, and its option `threads` would limit TBB in the whole process, the host's own
    // work included. `user_threads` only reserves places in the device's own arena for the threads that call
    // rtcJoinCommitScene(). With every place reserved, TBB starts no workers for it.
    embree->device = embree->rtcNewDevice("user_threads=65535");
    if (!embree->device) return explain(embree->rtcGetDeviceError(NULL), error);
    embree->has_wide_packets =
        embree->rtcGetDeviceProperty(embree->device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED);
    return true;
}

void embree_stop(Embree *embree) {
    if (embree->device) embree->rtcReleaseDevice(embree->device);
    embree->device = NULL;
}

bool embree_check(const Embree *embree, Error *error) {
    enum RTCError code = embree->rtcGetDeviceError(embree->device);
    return code == RTC_ERROR_NONE || explain(code, error);
}

#if SWOOP_EMBREE_VERSION >= 4
static struct RTCIntersectArguments *prepare(EmbreeQuery *query, struct RTCIntersectArguments *arguments) {
    rtcInitIntersectArguments(arguments);
    rtcInitRayQueryContext(&query->context);
    arguments->context = &query->context;
    arguments->filter = query->filter;
    if (query->filter) arguments->flags |= RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    if (query->coherent) arguments->flags |= RTC_RAY_QUERY_FLAG_COHERENT;
    return arguments;
}
#define INTERSECT(function, query, valid, packet)            \
    (query)->embree->function(valid, (query)->scene, packet, \
                              prepare(query, &(struct RTCIntersectArguments){0}))
#else
static EmbreeContext *prepare(EmbreeQuery *query) {
    rtcInitIntersectContext(&query->context);
    query->context.filter = query->filter;
    if (query->coherent) query->context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    return &query->context;
}
#define INTERSECT(function, query, valid, packet) \
    (query)->embree->function(valid, (query)->scene, prepare(query), packet)
#endif

void embree_intersect(EmbreeQuery *query, const int *valid, struct RTCRayHit8 *packet) {
    INTERSECT(rtcIntersect8, query, valid, packet);
}

// Packets of both sizes are the same list of fields, each with one word for every ray.
typedef struct {
    uint32_t words[PACKET_RAYS];
} Field;
_Static_assert(sizeof(struct RTCRayHit16) == 2 * sizeof(struct RTCRayHit8), "every field doubles");

// `side` is 0 for the wide packet's first half, and 1 for its second.
static void intersect_half(EmbreeQuery *query, const int *valid, struct RTCRayHit16 *packet, int side) {
    struct RTCRayHit8 half;
    for (size_t i = 0; i < sizeof half.ray / sizeof(Field); i++)
        memcpy((Field *)&half.ray + i, (Field *)&packet->ray + 2 * i + side, sizeof(Field));
    for (int i = 0; i < PACKET_RAYS; i++) half.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    embree_intersect(query, valid + side * PACKET_RAYS, &half);

    bool any_hit = false;
    for (int i = 0; i < PACKET_RAYS; i++) any_hit |= half.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID;
    if (!any_hit) return;
    memcpy(packet->ray.tfar + side * PACKET_RAYS, half.ray.tfar, sizeof(Field));
    for (size_t i = 0; i < sizeof half.hit / sizeof(Field); i++)
        memcpy((Field *)&packet->hit + 2 * i + side, (Field *)&half.hit + i, sizeof(Field));
}

void embree_intersect_wide(EmbreeQuery *query, const int *valid, struct RTCRayHit16 *packet) {
    if (query->embree->has_wide_packets) {
        INTERSECT(rtcIntersect16, query, valid, packet);
    } else {
        // Embree promises to keep a packet together only if its size is native.
        intersect_half(query, valid, packet, 0);
        intersect_half(query, valid, packet, 1);
    }
}
