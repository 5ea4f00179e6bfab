#include "viewport/survey.h"
#include "geometry/pages/paged_walk.h"

#include "render/guides/guides.h"

void survey_set_scale(FrameRequest *request, double pixel_size) {
    Camera *camera = &request->frame.camera;
    look_choose_projection(&request->frame.look, PROJECTION_ORTHOGRAPHIC);
    if (camera->view_angle > 179) camera->view_angle = FRAMING_VIEW_ANGLE;
    *camera = framing_at_distance(camera,
                                  pixel_size * request->height / (2 * tan(radians(camera->view_angle) / 2)));
}

bool survey_set_profile(FrameRequest *request, Vec3 from, Vec3 to, Vec3 up, double thickness) {
    const double margin = 1.2, thickness_per_length = 0.02;
    Vec3 along = vec3_sub(to, from), middle = vec3_lerp(from, to, 0.5), normal = vec3_cross(along, up);
    double length = vec3_length(normal);
    if (!isnormal(length)) return false;
    normal = vec3_scale(normal, 1 / length);
    FrameDef *frame = &request->frame;
    frame->clipping.thickness = thickness > 0 ? thickness : guides_round_step(length * thickness_per_length);
    frame->section = (Section){normal, vec3_dot(normal, middle) + frame->clipping.thickness / 2};
    frame->camera = (Camera){vec3_add_scaled(middle, normal, length), middle, up, frame->camera.view_angle};
    survey_set_scale(request,
                     margin * fmax(length / request->width, fabs(vec3_dot(along, up)) / request->height));
    return true;
}

Vec3 survey_sun(Vec3 up, const double angles[2]) {
    Camera top = framing_aim((Bounds){{0, 0, 0}, {1, 1, 1}}, up, VIEW_TOP);
    Vec3 level = vec3_rotate(camera_axes(&top).up, up, -radians(angles[0]));
    return vec3_add_scaled(vec3_scale(level, cos(radians(angles[1]))), up, sin(radians(angles[1])));
}

typedef struct {
    Vec3 place, nearest;
    double distance;
    const Affine *transform; // of the cloud at hand
} Nearest;

static bool may_be_nearer(void *context, Bounds box, PageName name) {
    (void)name;
    const Nearest *search = context;
    return bounds_distance(bounds_transform(box, search->transform), search->place) < search->distance;
}

static void find_nearer(void *context, const ClusterMesh *mesh, Vec3 shift) {
    Nearest *search = context;
    for (const Cluster *cluster = mesh->full.clusters;
         cluster < mesh->full.clusters + mesh->full.cluster_count; cluster++)
        for (int i = 0; i < cluster->vertex_count; i++) {
            Vec3 point = affine_point(search->transform, vec3_add(cluster_vertex(cluster, i), shift));
            double distance = vec3_distance(point, search->place);
            if (distance < search->distance) search->distance = distance, search->nearest = point;
        }
}

static bool find_nearest_point(const Snapshot *snapshot, Vec3 *place, Error *error) {
    Nearest search = {*place, *place, INFINITY, NULL};
    for (const Instance *instance = snapshot->instances;
         instance < snapshot->instances + snapshot->instance_count; instance++) {
        const SnapshotMesh *mesh = &snapshot->meshes[instance->mesh];
        if (instance->suspended) continue;
        if (mesh->clusters->kind != PRIMITIVE_POINTS) return true;
        search.transform = &instance->transform;
        if (!mesh->paged)
            find_nearer(&search, mesh->clusters, (Vec3){0, 0, 0});
        else if (!paged_walk(mesh->paged, &(PagedWalk){may_be_nearer, find_nearer, &search, NULL, 0}, error))
            return false;
    }
    *place = search.nearest;
    return true;
}

Ruler survey_mark(const Polyline *places, PreparedScene *prepared, Pool *pool) {
    Ruler ruler = {.line = *places, .up = prepared->scene->up};
    Error ignored; // drawing will fail too
    const Snapshot *snapshot = places->count ? prepared_scene_snapshot(prepared, pool, &ignored) : NULL;
    for (int i = 0; snapshot && i < places->count; i++) {
        Error error;
        if (!find_nearest_point(snapshot, &ruler.line.points[i], &error))
            scene_warn(prepared->scene, "a mark is not on a real point: %s", error.message);
        ruler.shown[i] = ruler.line.points[i];
        ruler.shown[i].z *= survey_exaggeration(prepared->scene);
    }
    snapshot_release(snapshot);
    return ruler;
}
