#include "render/shade/dots.h"
#include "render/tile/pixels.h"

// Few enough pixels to stay in the first-level cache between the steps.
enum { STRIP = 512 };
// With more clusters than this in a tile, most of their points are hidden.
enum { FEW_SLOTS = 64 };
_Static_assert(FEW_SLOTS << ID_SLOT_SHIFT <= FRAGMENTS_CAPACITY, "their colours must fit");

static bool is_plain_dot(const Draw *draw) {
    const Field *field = draw->field;
    bool has_usual_field = field && draw->mesh->layout.holds_fields && field->components == 1 &&
                           draw->colouring->low != draw->colouring->high &&
                           (field->type == SCALAR_UINT8 || field->type == SCALAR_UINT16);
    return draw->drawn_as == PRIMITIVE_POINTS && draw->shading == SHADING_UNLIT && !draw->translucent &&
           !draw->maps && draw->base.r == 1 && draw->base.g == 1 && draw->base.b == 1 &&
           (field ? has_usual_field : draw->vertex_colours || draw->colouring);
}

// What is the same for all of a tile's slots.
typedef struct {
    const Colouring *colouring; // NULL for the points' own colours
    ScalarType type;            // of a field; SCALAR_FLOAT32 for a coordinate
    float steps;                // of a coordinate, for each unit
} Scheme;

static bool are_alike(Scheme a, Scheme b) {
    if (!a.colouring || !b.colouring) return a.colouring == b.colouring;
    return a.type == b.type && a.steps == b.steps && a.colouring->ramp == b.colouring->ramp &&
           a.colouring->low == b.colouring->low && a.colouring->high == b.colouring->high;
}

// As ramp_positions() has it. Fails if the coordinate is not one of the mesh's own.
static bool describe(const Draw *draw, Scheme *scheme, DotValues *dots) {
    const Colouring *colouring = draw->colouring;
    *scheme = (Scheme){colouring, draw->field ? draw->field->type : SCALAR_FLOAT32, 0};
    *dots = (DotValues){0};
    if (!colouring || draw->field) return true;
    double width = colouring->high - colouring->low, steps = width != 0 ? RAMP_STEPS / width : 0;
    int axis = colouring->component;
    const double *row = draw->placement ? draw->placement->m[axis] : NULL;
    scheme->steps = (float)(row ? row[axis] * steps / (axis == 2 ? draw->exaggeration : 1) : steps);
    if (row)
        dots->after = (float)((row[3] - colouring->low) * steps);
    else
        dots->before = (float)(colouring->low - colouring->origin);
    return !row || (row[(axis + 1) % 3] == 0 && row[(axis + 2) % 3] == 0);
}

static bool list_values(Shader *shader, const Tile *tile, Scheme *scheme) {
    const Draw *draw = NULL;
    DotValues dots = {0};
    for (int slot = 1; slot < tile->slot_count; slot++) {
        if (!draw || tile->slots[slot].rank != tile->slots[slot - 1].rank) {
            draw = draw_list_at(tile->frame->draws, tile->slots[slot].rank);
            Scheme own;
            if (!is_plain_dot(draw) || !describe(draw, &own, &dots) || (slot > 1 && !are_alike(own, *scheme)))
                return false;
            *scheme = own;
        }
        const Cluster *cluster = tile->slots[slot].cluster;
        const ClusterLayout *layout = &draw->mesh->layout;
        if (cluster)
            dots.values = draw->field
                              ? cluster_field_values(cluster, layout, draw->field)
                              : cluster_column(cluster, draw->colouring ? draw->colouring->component
                                                                        : layout->place[COLUMN_COLOUR]);
        shader->dots[slot] = dots;
        // The rasterizer has not read them.
        size_t bytes = cluster ? cluster->vertex_count * scalar_size(scheme->type) : 0;
        for (size_t at = 0; tile->slot_count < FEW_SLOTS && at < bytes; at += CACHE_LINE)
            __builtin_prefetch((const char *)dots.values + at);
    }
    shader->dots[0] = (DotValues){.values = shader->dots}; // anything that can be read
    return draw;
}

// Up to STRIP points to colour: those with these ids, or without ids all of one slot's.
typedef struct {
    const DotValues *dots; // for each slot, or of that one
    const int32_t *ids;
    int count; // a multiple of LANES
} Dots;

INLINE const DotValues *dots_slot(Dots dots, int i) {
    return dots.ids ? &dots.dots[(uint32_t)dots.ids[i] >> ID_SLOT_SHIFT] : dots.dots;
}

#define DOT_VALUE(type, i) ((const type *)dots_slot(dots, i)->values)[dots.ids ? dots.ids[i] & 255 : (i)]

INLINE void find_steps(Dots dots, const Scheme *scheme, int32_t *restrict found) {
    float positions[STRIP];
    if (scheme->type == SCALAR_FLOAT32) {
        for (int i = 0; i < dots.count; i++)
            positions[i] = (DOT_VALUE(float, i) - dots_slot(dots, i)->before) * scheme->steps +
                           dots_slot(dots, i)->after;
    } else {
        for (int i = 0; scheme->type == SCALAR_UINT8 && i < dots.count; i++) found[i] = DOT_VALUE(uint8_t, i);
        for (int i = 0; scheme->type != SCALAR_UINT8 && i < dots.count; i++)
            found[i] = DOT_VALUE(uint16_t, i);
        if (ramp_is_categorical(scheme->colouring->ramp)) {
            for (int i = 0; i < dots.count; i++) found[i] &= RAMP_STEPS - 1;
            return;
        }
        double low = scheme->colouring->low, steps = RAMP_STEPS / (scheme->colouring->high - low);
        for (int i = 0; i < dots.count; i++) positions[i] = (float)((found[i] - low) * steps);
    }
    for (int i = 0; i < dots.count; i += LANES)
        ints_store(found + i,
                   ints_round(floats_floor(floats_clamp(floats_load(positions + i), 0, RAMP_STEPS - 1))));
}

INLINE void find_colours(Dots dots, const Scheme *scheme, const Frame *frame, int32_t *restrict found) {
    if (!scheme->colouring) {
        for (int i = 0; i < dots.count; i++) found[i] = DOT_VALUE(int32_t, i);
        return;
    }
    find_steps(dots, scheme, found);
    const Pixel *ramp = frame->ramps[scheme->colouring->ramp].colours;
    for (int i = 0; i < dots.count; i += LANES) ints_store(found + i, ints_gather_listed(ramp, found + i));
}

// Wide points are fewer than the pixels, so each is coloured once, into a table that an id is an index of.
static void shade_by_table(Shader *shader, const Tile *tile, const Scheme *scheme, Pixel background) {
    int32_t *table = (int32_t *)shader->fragment_colours;
    table[ID_NOTHING] = (int32_t)background;
    for (int slot = 1; slot < tile->slot_count; slot++) {
        const Cluster *cluster = tile->slots[slot].cluster;
        int count = cluster ? cluster_padded(cluster->vertex_count) : 0;
        int32_t *own = table + (slot << ID_SLOT_SHIFT);
        find_colours((Dots){&shader->dots[slot], NULL, count}, scheme, tile->frame, own);
        for (int i = 0; i < count; i += LANES)
            ints_store(own + i, (Ints)((Words)ints_load(own + i) | 0xff000000U));
    }
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        ints_store(shader->colours + place, ints_gather_listed(table, tile->ids + place));
}

bool KERNEL(shade_dots)(Shader *shader, const Tile *tile, Pixel background) {
    Scheme scheme = {0};
    if (!list_values(shader, tile, &scheme)) return false;
    if (tile->slot_count <= FEW_SLOTS) {
        shade_by_table(shader, tile, &scheme, background);
        return true;
    }
    for (int first = 0; first < TILE_PIXELS; first += STRIP) {
        const int32_t *ids = tile->ids + first;
        int32_t found[STRIP];
        find_colours((Dots){shader->dots, ids, STRIP}, &scheme, tile->frame, found);
        for (int i = 0; i < STRIP; i += LANES)
            ints_store(shader->colours + first + i,
                       ints_select(ints_less(ints_of(ID_NOTHING), ints_load(ids + i)),
                                   (Ints)((Words)ints_load(found + i) | 0xff000000U),
                                   ints_of((int32_t)background)));
    }
    return true;
}
