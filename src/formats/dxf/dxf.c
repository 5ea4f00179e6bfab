// AutoCAD's drawing exchange format: sections for the header, the layers, the blocks and model space.
#include "formats/dxf/entities.h"

#include "base/memory.h"
#include "formats/common/unit.h"

typedef struct {
    DxfRecords records;
    DxfDrawing drawing;
    DxfPen pen;
    bool is_drawing; // the records are entities of the pen's block
    Scene *scene;
} Parser;

static const Vec3 zero = {0, 0, 0};

// The header is one record of variables, each a name and then its value.
static void read_header(const DxfRecords *record, Scene *scene) {
    static const double metres[] = {[1] = 0.0254, 0.3048,        1609.344,    0.001, 0.01,         1,
                                    1000,         [10] = 0.9144, [13] = 1e-6, 0.1,   [21] = 0.3048};
    for (size_t i = 0; i + 1 < record->count; i++) {
        size_t unit = (size_t)dxf_whole(record->groups[i + 1].number);
        if (text_is(record->groups[i].text, "$insunits") && unit < COUNT_OF(metres))
            scene->unit = unit_symbol(metres[unit]);
    }
}

static void read_layer(const DxfRecords *record, DxfDrawing *drawing) {
    uint32_t number = dxf_find_layer(drawing, dxf_text(record, 2));
    DxfLayer *layer = &drawing->layers[number];
    Pixel colour = dxf_colour(record, DXF_PLAIN);
    layer->colour = colour >> 24 ? colour : DXF_PLAIN;
    layer->is_off = dxf_integer(record, 62, 0) < 0;
    layer->is_frozen = dxf_integer(record, 70, 0) & 1;
}

static void begin_drawing(Parser *parser, uint32_t block) {
    parser->pen = (DxfPen){.drawing = &parser->drawing, .block = block};
    parser->is_drawing = true;
}

static void begin_block(Parser *parser) {
    enum { IS_EXTERNAL = 4 };
    const DxfRecords *record = &parser->records;
    begin_drawing(parser, dxf_find_block(&parser->drawing, dxf_text(record, 2)));
    DxfBlock *block = &parser->drawing.blocks[parser->pen.block];
    block->is_defined = !(dxf_integer(record, 70, 0) & IS_EXTERNAL);
    block->base = dxf_point(record, 10, zero);
}

// The block is scaled, turned and moved within the insert's own axes. Its array turns too, but is not scaled.
static bool read_insert(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene;
    Affine axes = dxf_object_axes(record);
    double angle = radians(dxf_number(record, 50, 0));
    Vec3 x = affine_direction(&axes, (Vec3){cos(angle), sin(angle), 0}), z = affine_column(&axes, 2),
         y = vec3_cross(z, x);
    DxfInsert insert = {.block = dxf_find_block(pen->drawing, dxf_text(record, 2)),
                        .style = pen->style,
                        .transform = affine_from_columns(vec3_scale(x, dxf_number(record, 41, 1)),
                                                         vec3_scale(y, dxf_number(record, 42, 1)),
                                                         vec3_scale(z, dxf_number(record, 43, 1)),
                                                         affine_point(&axes, dxf_point(record, 10, zero))),
                        .columns = int_max(dxf_integer(record, 70, 1), 1),
                        .rows = int_max(dxf_integer(record, 71, 1), 1),
                        .column_step = vec3_scale(x, dxf_number(record, 44, 0)),
                        .row_step = vec3_scale(y, dxf_number(record, 45, 0))};
    DxfBlock *block = &pen->drawing->blocks[pen->block];
    if (!ARRAY_RESERVE(block->inserts, block->insert_capacity, block->insert_count + 1))
        return error_out_of_memory(error);
    block->inserts[block->insert_count++] = insert;
    return true;
}

static const struct {
    const char *type;
    DxfEntity *read; // NULL for what has nothing to show
} entities[] = {{"3dface", dxf_read_face},
                {"line", dxf_read_line},
                {"point", dxf_read_point},
                {"lwpolyline", dxf_read_light_polyline},
                {"polyline", dxf_read_polyline},
                {"insert", read_insert},
                {"circle", dxf_read_circle},
                {"arc", dxf_read_circle},
                {"ellipse", dxf_read_ellipse},
                {"spline", dxf_read_spline},
                {"solid", dxf_read_solid},
                {"trace", dxf_read_solid},
                {"mesh", dxf_read_mesh},
                {"vertex", NULL},
                {"seqend", NULL},
                {"attdef", NULL},
                {"viewport", NULL}};

static bool read_entity(Parser *parser, Error *error) {
    DxfRecords *record = &parser->records;
    bool on_paper = dxf_integer(record, 67, 0) == 1, invisible = dxf_integer(record, 60, 0) == 1;
    size_t kind = 0;
    while (kind < COUNT_OF(entities) && !text_is(record->type, entities[kind].type)) kind++;
    if (on_paper || invisible || (kind < COUNT_OF(entities) && !entities[kind].read)) return true;
    if (kind == COUNT_OF(entities)) {
        scene_warn(parser->scene, "%.*s entities are not drawn", int_min((int)text_length(record->type), 40),
                   record->type.at);
        return true;
    }
    parser->pen.style =
        (DxfStyle){dxf_find_layer(&parser->drawing, dxf_text(record, 8)), dxf_colour(record, DXF_BY_LAYER)};
    return entities[kind].read(record, &parser->pen, parser->scene, error);
}

static bool read_record(Parser *parser, Error *error) {
    const DxfRecords *record = &parser->records;
    if (text_is(record->type, "section")) {
        parser->is_drawing = false;
        if (text_is(dxf_text(record, 2), "header")) read_header(record, parser->scene);
        if (text_is(dxf_text(record, 2), "entities")) begin_drawing(parser, DXF_MODEL_SPACE);
    } else if (text_is(record->type, "endsec") || text_is(record->type, "endblk") ||
               text_is(record->type, "eof")) {
        parser->is_drawing = false;
    } else if (text_is(record->type, "block")) {
        begin_block(parser);
    } else if (text_is(record->type, "layer")) {
        read_layer(record, &parser->drawing);
    } else if (parser->is_drawing && !read_entity(parser, error)) {
        return false;
    }
    if (parser->drawing.out_of_memory) return error_out_of_memory(error);
    return parser->drawing.corner_count <= parser->drawing.corner_limit ||
           error_set(error, "its curves come to more than %zu corners, the limit for a file of its size",
                     parser->drawing.corner_limit);
}

static bool read_dxf(const InputFile *input, Scene *scene, Error *error) {
    Parser parser = {.scene = scene};
    scene->up = (Vec3){0, 0, 1};
    bool ok = (dxf_drawing_init(&parser.drawing, input->size) || error_out_of_memory(error)) &&
              dxf_records_open(&parser.records, input, error);
    while (ok && !text_is(parser.records.type, "eof"))
        ok = dxf_records_next(&parser.records, error) && read_record(&parser, error);
    ok = ok && dxf_place(&parser.drawing, input, scene, error);
    if (ok && scene->instance_count == 0 && scene->warning_count > 0)
        ok = error_set(error, "the file holds nothing to draw: %s; export it as a mesh", scene->warnings[0]);
    free(parser.records.groups);
    dxf_drawing_release(&parser.drawing);
    return ok;
}

const Reader dxf_reader = {{"dxf", "AutoCAD DXF", "dxf", ""}, dxf_probe, read_dxf, NULL};
