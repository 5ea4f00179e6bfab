#include "scene/motion.h"

Affine placement_transform(const Placement *placement) {
    Vec3 angles = vec3_scale(placement->angles, radians(1)), scale = placement->scale;
    double sr = sin(angles.x), cr = cos(angles.x), sp = sin(angles.y), cp = cos(angles.y);
    double sh = sin(angles.z), ch = cos(angles.z);
    Vec3 forward = {ch * cp, sh * cp, -sp};
    Vec3 left = {ch * sp * sr - sh * cr, sh * sp * sr + ch * cr, cp * sr};
    Vec3 up = {ch * sp * cr + sh * sr, sh * sp * cr - ch * sr, cp * cr};
    return affine_from_columns(vec3_scale(forward, scale.x), vec3_scale(left, scale.y),
                               vec3_scale(up, scale.z), placement->position);
}

size_t repeat_count(const Repeat *repeat) {
    size_t count = 1;
    for (size_t row = 0; row < repeat->row_count; row++) count *= repeat->counts[row];
    return count;
}

Affine repeat_transform(const Repeat *repeat, size_t copy, const Affine *transform) {
    Affine moved = *transform;
    for (size_t row = 0; row < repeat->row_count; row++) {
        Vec3 offset = vec3_scale(repeat->steps[row], (double)(copy % repeat->counts[row]));
        moved.m[0][3] += offset.x;
        moved.m[1][3] += offset.y;
        moved.m[2][3] += offset.z;
        copy /= repeat->counts[row];
    }
    return moved;
}

void path_measure(Path *path) {
    double start = 0, heading = 0;
    // A vertical leg keeps the heading of the one before it, which for the first takes a second lap to know.
    for (size_t i = 0; i < 2 * path->count; i++) {
        Leg *leg = &path->legs[i % path->count];
        Vec3 along = vec3_sub(path->legs[(i + 1) % path->count].point, leg->point);
        if (along.x != 0 || along.y != 0) heading = degrees(atan2(along.y, along.x));
        if (leg == path->legs) start = 0;
        *leg = (Leg){leg->point, start, vec3_length(along), heading};
        start += leg->length;
    }
}

static size_t leg_at(const Path *path, double distance) {
    size_t low = 0, high = path->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(path->legs[middle].start <= distance ? &low : &high) = middle;
    }
    return low;
}

// The place at `offset` along the path from a corner, on either of its legs. Within the rounding the path is
// the parabola that touches both.
static Placement near_corner(const Path *path, size_t corner, double offset) {
    const Leg *in = &path->legs[(corner + path->count - 1) % path->count], *out = &path->legs[corner];
    Vec3 back = vec3_normalize(vec3_sub(in->point, out->point));
    Vec3 ahead = vec3_normalize(vec3_sub(path->legs[(corner + 1) % path->count].point, out->point));
    double reach = fmin(path->rounding, fmin(in->length, out->length) / 2);
    double t = offset >= 0, behind = fmax(-offset, 0), beyond = fmax(offset, 0);
    if (fabs(offset) < reach) {
        t = (1 + offset / reach) / 2;
        behind = reach * (1 - t) * (1 - t);
        beyond = reach * t * t;
    }
    return (Placement){.position = vec3_add_scaled(vec3_add_scaled(out->point, back, behind), ahead, beyond),
                       .angles.z = in->heading + t * remainder(out->heading - in->heading, 360)};
}

static Placement along_path(const Path *path, double seconds) {
    const Leg *last = &path->legs[path->count - 1];
    double lap = last->start + last->length, distance = fmod(path->speed * seconds, lap);
    if (distance < 0) distance += lap;
    size_t index = leg_at(path, distance);
    double offset = distance - path->legs[index].start, length = path->legs[index].length;
    return offset < length / 2 ? near_corner(path, index, offset)
                               : near_corner(path, (index + 1) % path->count, offset - length);
}

bool motion_moves(const Motion *motion) {
    return vec3_length(motion->spin) > 0 || vec3_length(motion->drift) > 0 || motion->sway_seconds > 0 ||
           motion->path.count > 0;
}

Placement motion_apply(const Motion *motion, Placement placement, double seconds) {
    placement.angles = vec3_add_scaled(placement.angles, motion->spin, seconds);
    placement.position = vec3_add_scaled(placement.position, motion->drift, seconds);
    if (motion->sway_seconds > 0)
        placement.position =
            vec3_add_scaled(placement.position, motion->sway, sin(2 * PI * seconds / motion->sway_seconds));
    if (motion->path.count > 0) {
        Placement step = along_path(&motion->path, seconds);
        placement.position = vec3_add(placement.position, step.position);
        if (motion->path.turns) placement.angles.z += step.angles.z;
    }
    return placement;
}

// The track is an arc, so the result does not depend on how the time is cut into frames. An arc of length d
// that turns by 2h has the radius d / 2h, and so a chord of d sin(h) / h, which points halfway through the
// turn.
Placement placement_driven(Placement placement, double distance, double turn) {
    double half_turn = radians(turn) / 2, direction = radians(placement.angles.z) + half_turn;
    double chord = half_turn == 0 ? distance : distance * sin(half_turn) / half_turn;
    placement.position =
        vec3_add_scaled(placement.position, (Vec3){cos(direction), sin(direction), 0}, chord);
    placement.angles.z += turn;
    return placement;
}
