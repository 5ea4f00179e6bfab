#include "viewer/drawing/query.h"

#include "viewport/probe/peak.h"

#include "base/clock.h"

// A pick draws a single tile, which one thread does as fast as many.
bool querier_init(Querier *querier, int threads, Simd simd, Error *error) {
    querier->threads = threads;
    querier->viewport = viewport_create(NULL, simd, error);
    return querier->viewport && job_keep_thread(&querier->job, error);
}

void querier_release(Querier *querier) {
    job_release(&querier->job);
    snapshot_release(querier->answer.snapshot);
    viewport_destroy(querier->viewport);
}

static Vec3 true_position(const Snapshot *snapshot, const Pick *pick) {
    const Instance *instance = &snapshot->instances[pick->instance];
    Mesh mesh = {.exaggeration = snapshot->meshes[instance->mesh].exaggeration};
    Affine to_mesh, undone = mesh_true_transform(&mesh, &instance->transform);
    if (mesh.exaggeration == 0 || !affine_invert(&instance->transform, &to_mesh)) return pick->position;
    return affine_point(&undone, affine_point(&to_mesh, pick->position));
}

static void note_pick(Answer *answer, const Snapshot *snapshot, const Pick *found) {
    answer->hit = true;
    answer->position = found->position;
    answer->true_position = true_position(snapshot, found);
    answer->normal = found->normal;
    answer->part = snapshot->instances[found->instance].part;
    answer->mesh = snapshot->instances[found->instance].mesh;
    answer->fields = found->fields;
}

static void snap(const Query *query, const Snapshot *snapshot, const Pick *under, Answer *answer) {
    Snap found = snap_find(&(SnapDef){snapshot, &answer->request, query->x, query->y, query->snap_reach,
                                      under, query->has_anchor ? &query->anchor : NULL});
    if (found.kind == SNAP_NONE) return;
    note_pick(answer, snapshot,
              &(Pick){.position = found.position, .instance = found.instance, .fields = found.fields});
    answer->snapped = found.kind;
    answer->circle = found.circle;
}

// Tries the pixel itself, and then the four directions at each distance.
static bool pick(Querier *querier, const Snapshot *snapshot, Progress *progress, Error *error) {
    static const int across[4] = {1, -1, 0, 0}, down[4] = {0, 0, 1, -1};
    const Query *query = &querier->query;
    Answer *answer = &querier->answer;
    FrameRequest request = answer->request;
    request.frame.progress = progress;
    Pick found = {0};
    for (int i = 3; i < 4 * (query->reach + 1); i++) {
        int distance = i / 4;
        double x = query->x + distance * across[i % 4], y = query->y + distance * down[i % 4];
        if (x < 0 || y < 0 || x >= request.width || y >= request.height) continue;
        Picked picked = viewport_pick(querier->viewport, snapshot, &request, (int)x, (int)y, &found, error);
        if (picked == PICK_FAILED) return false;
        if (picked == PICKED_SURFACE) note_pick(answer, snapshot, &found);
        if (picked == PICKED_SURFACE) break;
    }
    if (query->snap_reach > 0) snap(query, snapshot, answer->hit ? &found : NULL, answer);
    if (query->kind != QUERY_WALL || !answer->hit) return true;
    if (found.is_cap ||
        !probe_wall(snapshot, answer->part, &answer->position, answer->normal, &answer->far_side))
        answer->far_side.x = NAN;
    return true;
}

static bool find_answer(Querier *querier, Progress *progress, Error *error) {
    Answer *answer = &querier->answer;
    const Query *query = &querier->query;
    if (query->kind >= QUERY_FRAMING && query->kind <= QUERY_FIRST_VIEW) {
        Pool *pool = pool_create(querier->threads);
        answer->camera =
            query->kind == QUERY_FRAMING
                ? poser_named_view(querier->poser, &answer->request, query->view, pool)
            : query->kind == QUERY_SELECTION_VIEW
                ? poser_selection_view(querier->poser, &answer->request, pool)
                : poser_first_view(querier->poser, &answer->request, *query->settings, query->clip, pool);
        pool_destroy(pool);
        return true;
    }
    const Snapshot *snapshot = poser_snapshot(querier->poser, querier->viewport, &answer->request, error);
    if (!snapshot || querier->query.kind == QUERY_SNAPSHOT) {
        answer->snapshot = snapshot;
        return snapshot;
    }
    Pick peak;
    if (query->kind == QUERY_PEAK && peak_find(snapshot, &query->colouring, &peak))
        note_pick(answer, snapshot, &peak);
    bool ok = query->kind == QUERY_PEAK || pick(querier, snapshot, progress, error);
    snapshot_release(snapshot);
    return ok;
}

static bool run_query(void *context, Pool *no_pool, Progress *progress, Error *error) {
    (void)no_pool;
    Querier *querier = context;
    bool ok = find_answer(querier, progress, error);
    querier->poser->users--;
    return ok;
}

void querier_ask(Querier *querier, Query query, Poser *poser, const FrameRequest *request) {
    querier->query = query;
    querier->poser = poser;
    querier->answer = (Answer){.request = *request};
    poser->users++;
    job_start(&querier->job, (JobDef){.run = run_query, .context = querier});
}

JobState querier_poll(Querier *querier, double deadline, Answer *answer) {
    job_wait(&querier->job, deadline - clock_seconds());
    JobState state = job_poll(&querier->job);
    if (state == JOB_RUNNING) return state;
    if (state == JOB_SUCCEEDED)
        *answer = querier->answer;
    else
        snapshot_release(querier->answer.snapshot);
    querier->answer.snapshot = NULL;
    return state;
}
