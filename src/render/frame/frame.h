// What all tiles of one frame share. Nothing in it changes while they are drawn.
#pragma once

#include "render/frame/draw_list.h"
#include "render/frame/picture.h"

// How much of the surroundings and of the key light reaches what each pixel sees.
typedef struct LightMap LightMap;

typedef enum {
    SAMPLING_CENTRE,
    SAMPLING_MULTI, // one walk covers all samples, and each surface is shaded once in a pixel
    SAMPLING_SUPER, // the tile is drawn and shaded again for each sample
} Sampling;

typedef struct {
    const FrameDef *def;
    const Snapshot *snapshot;
    const DrawList *draws;
    View view;
    Engine engine;
    Picture picture;

    const Ramp *ramps; // [RampKind]; only their colours count

    Colour background; // that tiles are drawn over: transparent if a backdrop follows
    bool has_backdrop;
    float to_environment[3][3];                // from view space
    int sky_level;                             // the mip level of the backdrop's sky
    float to_ground[3][3], eye_over_ground[3]; // as GroundShadow.from_scene, but from view space
    float per_focal_distance;
    float sun[3]; // of SHADING_SUN or the environment: the unit vector towards it, in view space
    float down[3], overhang_sine;    // for SHADING_OVERHANG, likewise
    Section cuts[MAX_CUTS];          // in the scene's coordinates
    float cuts_in_view[MAX_CUTS][4]; // what has one of these . (p, 1) > 0 is removed
    int cut_count;
    bool has_section; // the cuts limit each pixel. Points need none of that, since each is kept or dropped
                      // whole

    Sampling sampling;
    bool peels;             // translucent surfaces are found a layer at a time, by the engine itself
    unsigned engine_passes; // the DrawPass bits that the engine draws
    bool has_one_layer;     // one sample, and nothing shows through: the visibility buffer says all
    bool needs_hits;  // part ids, normals or the depths of several layers are asked for, or it is a pick
    bool needs_ranks; // part ids are, or it is a pick
    // For eye-dome lighting, or NULL: how wide the disc is that each pixel shows, in pixels, and whether each
    // tile has any. The former lies tile by tile, in rows, and is set only in those that have.
    uint8_t *disc_widths;
    bool *tiles_with_discs;
    size_t loan_bytes;         // of pages of points that one tile may hold at a time
    const LightMap *light_map; // NULL without ambient occlusion and shadows
} Frame;

// That of the camera, through the lens.
View frame_def_view(const FrameDef *def, int width, int height, Bounds bounds);

// The caller has yet to fill the draw list, and then calls frame_plan().
Frame frame_create(const Snapshot *snapshot, const FrameDef *def, const DrawList *draws, Picture picture);
// Chooses the quickest methods that can draw what the list holds.
void frame_plan(Frame *frame);
