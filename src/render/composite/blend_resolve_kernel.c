// Compositing those of a tile's blended fragments that did not come in order, and all that have several
// samples.
//
// The layers of a vector are sorted once, by the nearness of one pixel each. Over so few pixels that is
// nearly always the right order for all of them, so they are composited together while each lane checks that
// its layers do recede. A lane where they do not, because surfaces cross or coincide, is done again by
// itself.
#include "render/composite/blend.h"

#include "render/tile/depth_test.h"
#include "render/tile/sites.h"

// The layers of one vector of pixels.
typedef struct {
    Tile *tile;
    const Blender *blender;
    int place, count;
    uint32_t *sorted;  // their numbers, from the front
    uint32_t *scratch; // two words for each
} Stack;

INLINE const BlendedTriangle *layer_triangle(const Stack *stack, uint32_t number) {
    return &stack->blender->triangles[stack->blender->links[number].triangle];
}

INLINE Ints layer_colours(const Stack *stack, uint32_t number, bool multisampled) {
    return ints_load(layer_words(stack->blender, number, multisampled) + LAYER_COLOURS);
}

// NEARNESS_NONE where the layer does not cover the sample.
INLINE Floats layer_nearness(const Stack *stack, uint32_t number, bool multisampled, int sample) {
    const uint32_t *words = layer_words(stack->blender, number, multisampled);
    Floats nearness = floats_load(words + LAYER_NEARNESS);
    if (!multisampled) return nearness;
    const float *slopes = layer_triangle(stack, number)->slopes;
    return floats_select(ints_less(ints_of(0), ints_load(words + LAYER_SAMPLES) & 1 << sample),
                         nearness + sample_rise(slopes[0], slopes[1], sample), floats_of(NEARNESS_NONE));
}

// A layer's place in the order is the number of nearer ones. Counting takes no branch that could be
// mispredicted.
INLINE void gather_and_sort(Stack *stack, bool multisampled) {
    const Blender *blender = stack->blender;
    uint32_t *numbers = blender->order;
    float *keys = (float *)(void *)(blender->order + blender->capacity);
    int count = 0;
    for (uint32_t number = blender->latest[stack->place / LANES]; number;
         number = blender->links[number].earlier) {
        __builtin_prefetch(layer_words(blender, number, multisampled));
        keys[count] = blender->links[number].key;
        numbers[count++] = number;
    }
    floats_store(keys + count, floats_of(-INFINITY));
    uint32_t *sorted = stack->sorted = blender->order + (BLENDER_ORDER_WORDS - 1) * blender->capacity;
    for (int i = 0; i < count; i += LANES) ints_store(sorted + i, ints_of(0));
    for (int first = 0; first < count; first += LANES) {
        Floats own = floats_load(keys + first);
        Ints nearer = ints_of(0);
        for (int i = 0; i < count; i++)
            nearer += ints_select(floats_less(own, floats_of(keys[i])), ints_of(1), ints_of(0));
        for (int lane = 0; lane < int_min(LANES, count - first); lane++) {
            int at = ints_lane(&nearer, lane);
            while (sorted[at]) at++; // past those with the same key
            sorted[at] = numbers[first + lane];
        }
    }
    stack->count = count;
    stack->scratch = blender->order;
}

typedef struct {
    float nearness;
    uint32_t number;
} Entry;

static bool is_in_front(const Stack *stack, int place, Entry a, Entry b) {
    float lead = a.nearness - b.nearness;
    if (fabsf(lead) > tie_margin_at_any_slope(&stack->tile->lens, a.nearness)) return lead > 0;
    Primitive first = layer_triangle(stack, a.number)->primitive,
              second = layer_triangle(stack, b.number)->primitive;
    return tie_is_won(stack->tile, place, first, second, a.nearness, b.nearness) ||
           (a.number < b.number && !tie_is_won(stack->tile, place, second, first, b.nearness, a.nearness));
}

// By insertion, as they are nearly in order already.
static void redo_lane(const Stack *stack, int sample, int lane, Light *light) {
    bool multisampled = stack->tile->plane_count > 1;
    Entry *entries = (Entry *)(void *)stack->scratch;
    int count = 0, place = sample * PLANE_STRIDE + stack->place + lane;
    for (int i = 0; i < stack->count; i++) {
        Floats nearness = layer_nearness(stack, stack->sorted[i], multisampled, sample);
        entries[count] = (Entry){floats_lane(&nearness, lane), stack->sorted[i]};
        count += entries[count].nearness > NEARNESS_NONE;
    }
    for (int i = 1; i < count; i++) {
        Entry entry = entries[i];
        int at = i;
        for (; at > 0 && is_in_front(stack, place, entry, entries[at - 1]); at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
    Mask chosen = mask_from_bits(1U << lane);
    for (int i = 0; i < count; i++)
        light_pass_through(light, chosen,
                           colours_unpack(layer_colours(stack, entries[i].number, multisampled)));
}

INLINE Light composite(const Stack *stack, bool multisampled, int sample) {
    const Light none = light_unhindered();
    Light light = none;
    const Lens lens = stack->tile->lens;
    Floats limit = floats_of(INFINITY); // that the next layer must lie beyond
    Mask disordered = mask_first(0);
    for (int i = 0; i < stack->count; i++) {
        uint32_t number = stack->sorted[i];
        Floats nearness = layer_nearness(stack, number, multisampled, sample);
        Mask covered = shows_something(nearness);
        disordered |= floats_at_most(limit, nearness);
        limit = floats_select(covered, nearness - tie_margins(&lens, nearness), limit);
        light_pass_through(&light, covered, colours_unpack(layer_colours(stack, number, multisampled)));
    }
    if (!mask_any(disordered)) return light;
    Light again = {floats_select(disordered, none.r, light.r), floats_select(disordered, none.g, light.g),
                   floats_select(disordered, none.b, light.b),
                   floats_select(disordered, none.transmittance, light.transmittance)};
    for (uint32_t lanes = mask_bits(disordered); lanes; lanes &= lanes - 1)
        redo_lane(stack, sample, lowest_bit(lanes), &again);
    return again;
}

INLINE void resolve(const Blender *blender, Tile *tile, Compositor *compositor, bool multisampled) {
    Stack stack = {tile, blender, .place = 0};
    for (; stack.place < TILE_PIXELS && !progress_cancelled(tile->frame->def->progress);
         stack.place += LANES) {
        bool sorts =
            multisampled ? blender->latest[stack.place / LANES] : blender->disordered[stack.place / LANES];
        if (sorts) gather_and_sort(&stack, multisampled);
        Colours sums = sums_load(compositor, stack.place);
        for (int sample = 0; sample < (multisampled ? SAMPLE_COUNT : 1); sample++) {
            Light light = sorts ? composite(&stack, multisampled, sample)
                                : veil_load(blender, (size_t)stack.place).light;
            // What is too dim for another layer is too dim for the opaque surface behind.
            Floats left = floats_select(floats_less(floats_of(LEAST_TRANSMITTANCE), light.transmittance),
                                        light.transmittance, floats_of(0));
            floats_store(compositor->transmittance + sample * PLANE_STRIDE + stack.place, left);
            sums = (Colours){sums.r + light.r, sums.g + light.g, sums.b + light.b, sums.a + (1.0F - left)};
        }
        sums_store(compositor, stack.place, sums);
    }
}

void KERNEL(blend_resolve)(const Blender *blender, Tile *tile, Compositor *compositor) {
    if (tile->plane_count > 1)
        resolve(blender, tile, compositor, true);
    else
        resolve(blender, tile, compositor, false);
}
