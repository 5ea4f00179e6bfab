// Times a peer as `swoop --bench` times swoop: one untimed frame, then one turn around the focal point.
#include "bench/peer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "images/picture_file.h"

#include <stdio.h>
#include <string.h>

enum {
    ARG_PEER = 1,
    ARG_MODEL,
    ARG_SIZE,
    ARG_FRAMES,
    ARG_EYE,
    ARG_FOCUS,
    ARG_UP,
    ARG_ANGLE,
    ARG_PNG,
    ARG_PFM,
    ARG_COUNT
};

static const char usage[] =
    "usage: bench_peer llvmpipe|embree MODEL WIDTH,HEIGHT,SAMPLES FRAMES EYE FOCAL_POINT UP "
    "VIEW_ANGLE OUT.png OUT.pfm";

// Up to three numbers between commas.
static Vec3 parse_numbers(char *text) {
    double numbers[3] = {0};
    for (int i = 0; i < 3 && *text; i++) numbers[i] = strtod(text + (i > 0), &text);
    if (*text) bench_fail(usage);
    return (Vec3){numbers[0], numbers[1], numbers[2]};
}

static void save_frame(const Peer *peer, void *state, const PeerDef *def, char **argv) {
    size_t count = (size_t)def->width * def->height;
    Pixel *pixels = bench_array(count, sizeof *pixels);
    float *depth = bench_array(count, sizeof *depth);
    peer->read(state, pixels, depth);
    Error error;
    if (!picture_file_write_png(
            argv[ARG_PNG], &(PngDef){.pixels = pixels, .width = def->width, .height = def->height}, &error) ||
        !picture_file_write_pfm(argv[ARG_PFM], depth, def->width, def->height, &error))
        bench_fail(error.message);
    free(pixels);
    free(depth);
}

int main(int argc, char **argv) {
    const Peer *const peers[] = {&llvmpipe_peer, &embree_peer}, *peer = NULL;
    for (size_t i = 0; argc == ARG_COUNT && i < COUNT_OF(peers); i++)
        if (strcmp(argv[ARG_PEER], peers[i]->name) == 0) peer = peers[i];
    if (!peer) bench_fail(usage);
    Vec3 size = parse_numbers(argv[ARG_SIZE]);
    int frames = (int)parse_numbers(argv[ARG_FRAMES]).x;
    if (frames < 1 || size.x < 1 || size.y < 1) bench_fail(usage);

    PeerDef def = {
        .pool = pool_create(0), .width = (int)size.x, .height = (int)size.y, .samples = (int)size.z};
    def.model = model_load(argv[ARG_MODEL], def.pool);
    Vec3 origin = bounds_centre(def.model.bounds);
    Camera camera = {.position = vec3_sub(parse_numbers(argv[ARG_EYE]), origin),
                     .focal_point = vec3_sub(parse_numbers(argv[ARG_FOCUS]), origin),
                     .view_up = parse_numbers(argv[ARG_UP]),
                     .view_angle = parse_numbers(argv[ARG_ANGLE]).x};
    double reach = 1.01 * (vec3_length(camera.focal_point) + bounds_diagonal(def.model.bounds) / 2);
    def.far = camera_distance(&camera) + reach;
    def.near = fmax(camera_distance(&camera) - reach, def.far / 4096);

    void *state = peer->create(&def);
    peer->draw(state, &camera);
    save_frame(peer, state, &def, argv);
    double start = clock_seconds();
    for (int frame = 1; frame <= frames; frame++) {
        Camera turned = camera_turned(&camera, 2 * PI * frame / frames);
        peer->draw(state, &turned);
    }
    printf("{\"mean_ms\": %.3f}\n", 1000 * (clock_seconds() - start) / frames);
    return 0;
}
