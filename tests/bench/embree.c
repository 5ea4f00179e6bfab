// One ray for each pixel, in coherent packets of 4 x 4, through Embree's best tree. It shades by the face's
// normal alone and does not cull, so it does less than swoop, and its time hardly grows with the mesh.
#include "bench/peer.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4, RAYS = SIDE * SIDE };

typedef struct {
    const PeerDef *def;
    RTCScene scene;
    Pixel *pixels;
    float *depth;
    // The ray through the point (x, y) of the picture runs from eye along corner + x * right + y * down.
    float eye[3], corner[3], right[3], down[3];
} Tracer;

static void *create(const PeerDef *def) {
    RTCDevice device = rtcNewDevice(NULL);
    size_t pixels = (size_t)def->width * def->height;
    Tracer *tracer = bench_array(1, sizeof *tracer);
    *tracer = (Tracer){.def = def,
                       .scene = rtcNewScene(device),
                       .pixels = bench_array(pixels, sizeof(Pixel)),
                       .depth = bench_array(pixels, sizeof(float))};
    rtcSetSceneBuildQuality(tracer->scene, RTC_BUILD_QUALITY_HIGH);
    for (const Mesh *mesh = def->model.meshes; mesh < def->model.meshes + def->model.mesh_count; mesh++) {
        if (mesh->kind != PRIMITIVE_TRIANGLES) continue;
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        size_t stride = 3 * sizeof(float);
        // Embree pads its own buffers, as it needs for vertices.
        void *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                 stride, mesh->vertex_count);
        if (!vertices) bench_fail("out of memory");
        memcpy(vertices, mesh->positions, mesh->vertex_count * stride);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                                   3 * sizeof(uint32_t), mesh->primitive_count);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(tracer->scene, geometry);
    }
    rtcCommitScene(tracer->scene);
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE) bench_fail("Embree could not build the scene");
    return tracer;
}

static void intersect(RTCScene scene, const int *valid, struct RTCRayHit16 *packet) {
#if RTC_VERSION_MAJOR >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect16(valid, scene, packet, &arguments);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(valid, scene, &context, packet);
#endif
}

static void trace_block(const Tracer *tracer, int left, int top) {
    static const float across[RAYS] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
                       below[RAYS] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    _Alignas(64) int valid[RAYS];
    struct RTCRayHit16 packet;
    struct RTCRay16 *ray = &packet.ray;
    float *origins[3] = {ray->org_x, ray->org_y, ray->org_z},
          *directions[3] = {ray->dir_x, ray->dir_y, ray->dir_z};
    for (int axis = 0; axis < 3; axis++) {
        float right = tracer->right[axis], down = tracer->down[axis], eye = tracer->eye[axis];
        float first = tracer->corner[axis] + ((float)left + 0.5F) * right + ((float)top + 0.5F) * down;
        for (int i = 0; i < RAYS; i++) origins[axis][i] = eye;
        for (int i = 0; i < RAYS; i++) directions[axis][i] = first + across[i] * right + below[i] * down;
    }
    for (int i = 0; i < RAYS; i++) {
        valid[i] = -1;
        ray->tnear[i] = ray->time[i] = 0;
        ray->tfar[i] = INFINITY;
        ray->flags[i] = 0;
        ray->mask[i] = packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    intersect(tracer->scene, valid, &packet);
    int width = tracer->def->width, columns = int_min(SIDE, width - left),
        rows = int_min(SIDE, tracer->def->height - top);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int i = row * SIDE + column;
            uint32_t grey = 0;
            if (ray->tfar[i] < INFINITY) {
                Vec3 normal = {packet.hit.Ng_x[i], packet.hit.Ng_y[i], packet.hit.Ng_z[i]},
                     along = {ray->dir_x[i], ray->dir_y[i], ray->dir_z[i]};
                grey = channel_to_byte(fabsf((float)vec3_dot(normal, along)) /
                                       sqrtf((float)(vec3_dot(normal, normal) * vec3_dot(along, along))));
            }
            size_t at = (size_t)(top + row) * width + left + column;
            tracer->pixels[at] = pixel_from_bytes(grey, grey, grey, 255);
            if (tracer->depth) tracer->depth[at] = ray->tfar[i];
        }
    }
}

static void trace_row(void *context, size_t row, int worker) {
    (void)worker;
    const Tracer *tracer = context;
    for (int left = 0; left < tracer->def->width; left += SIDE) trace_block(tracer, left, (int)row * SIDE);
}

static void draw(void *peer, const Camera *camera) {
    Tracer *tracer = peer;
    const PeerDef *def = tracer->def;
    CameraAxes axes = camera_axes(camera);
    double step = 2 * tan(radians(camera->view_angle) / 2) / def->height;
    Vec3 right = vec3_scale(axes.right, step), down = vec3_scale(axes.up, -step);
    vec3_to_floats(camera->position, tracer->eye);
    vec3_to_floats(
        vec3_add_scaled(vec3_add_scaled(axes.forward, right, -def->width / 2.0), down, -def->height / 2.0),
        tracer->corner);
    vec3_to_floats(right, tracer->right);
    vec3_to_floats(down, tracer->down);
    pool_run(def->pool, (size_t)(def->height + SIDE - 1) / SIDE, trace_row, tracer);
}

// Later frames are timed, and keep no depth.
static void read_frame(void *peer, Pixel *pixels, float *depth) {
    Tracer *tracer = peer;
    size_t count = (size_t)tracer->def->width * tracer->def->height;
    memcpy(pixels, tracer->pixels, count * sizeof *pixels);
    memcpy(depth, tracer->depth, count * sizeof *depth);
    free(tracer->depth);
    tracer->depth = NULL;
}

const Peer embree_peer = {"embree", create, draw, read_frame};
