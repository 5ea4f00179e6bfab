// A drawing as it is read: layers, and blocks that hold geometry in doubles and insert other blocks. Model
// space is a block too.
#pragma once

#include "formats/common/names.h"
#include "formats/dxf/records.h"

// Besides opaque pixels. The plain colour is number 7, which is whatever shows on the background.
enum { DXF_PLAIN = 0, DXF_BY_LAYER = 1, DXF_BY_BLOCK = 2 };

typedef struct {
    uint32_t layer; // 0 is the layer "0", which within a block stands for that of its insert
    Pixel colour;
} DxfStyle;

typedef struct {
    char *name;
    Pixel colour;
    bool is_off, is_frozen;
    uint32_t part; // in the scene, plus one; 0 until it has one
} DxfLayer;

// A block's primitives of one kind that share a layer, and either have colours of their own or inherit alike.
typedef struct {
    PrimitiveKind kind;
    DxfStyle style; // its colour is DXF_PLAIN if there are `colours`
    Vec3 *corners;
    Pixel *colours; // for each corner
    uint8_t *hidden_edges;
    size_t count, capacities[3]; // of primitives
    uint32_t next;               // in its block, plus one
    Vec3 origin;                 // of its meshes
} DxfBatch;

typedef struct {
    uint32_t block;
    DxfStyle style;
    Affine transform; // from the block's base point
    int columns, rows;
    Vec3 column_step, row_step;
} DxfInsert;

typedef struct {
    bool is_defined, is_being_placed, has_origins;
    Vec3 base;
    uint32_t first_batch; // plus one
    DxfInsert *inserts;
    size_t insert_count, insert_capacity;
} DxfBlock;

enum { DXF_MODEL_SPACE = 0 };

typedef struct {
    Names layer_names, block_names; // in lower case, since DXF ignores it
    Names batch_keys;
    DxfLayer *layers;
    DxfBlock *blocks;
    DxfBatch *batches;
    size_t layer_capacity, block_capacity, batch_capacity;
    size_t corner_count, corner_limit;
    bool out_of_memory; // once this is set, whatever is added is dropped
} DxfDrawing;

// Where an entity's geometry goes.
typedef struct {
    DxfDrawing *drawing;
    uint32_t block;
    DxfStyle style;
    uint32_t batch; // the last that was used, plus one
} DxfPen;

// A few bytes of a curve make many segments, so the corners are limited by the file's size.
bool dxf_drawing_init(DxfDrawing *drawing, size_t file_size);
void dxf_drawing_release(DxfDrawing *drawing);

// These add the name if it is new.
uint32_t dxf_find_layer(DxfDrawing *drawing, Text name);
uint32_t dxf_find_block(DxfDrawing *drawing, Text name);

// The record's true colour, or else its colour number, or else `otherwise`.
Pixel dxf_colour(const DxfRecords *record, Pixel otherwise);

void dxf_add_primitive(DxfPen *pen, PrimitiveKind kind, const Vec3 *corners, uint8_t hidden_edges);
// Of up to POLYGON_MAX_CORNERS. Bit i of `hidden` hides the edge from corner i.
void dxf_add_polygon(DxfPen *pen, const Vec3 *corners, size_t count, uint32_t hidden);

// Adds model space to the scene, with a part for each layer and an instance for each copy of a block.
bool dxf_place(DxfDrawing *drawing, const InputFile *input, Scene *scene, Error *error);
