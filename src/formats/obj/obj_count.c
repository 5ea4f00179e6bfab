// The first pass: telling statements apart, and counting them.
#include "formats/obj/obj.h"

#include "base/memory.h"
#include "scene/polygon.h"

#include <string.h>

ObjStatement obj_other_statement(Text *text) {
    static const struct {
        const char *keyword;
        ObjStatement statement;
    } known[] = {{"vt", OBJ_UV},
                 {"vn", OBJ_NORMAL},
                 {"usemtl", OBJ_MATERIAL},
                 {"v", OBJ_POSITION},
                 {"f", OBJ_FACE},
                 {"s", OBJ_SMOOTHING},
                 {"g", OBJ_PART},
                 {"o", OBJ_PART},
                 {"l", OBJ_LINE},
                 {"p", OBJ_POINTS},
                 {"fo", OBJ_FACE},
                 {"mtllib", OBJ_LIBRARY},
                 {"vp", OBJ_IGNORED},
                 {"mg", OBJ_IGNORED},
                 {"usemap", OBJ_IGNORED},
                 {"maplib", OBJ_IGNORED},
                 {"lod", OBJ_IGNORED},
                 {"bevel", OBJ_IGNORED},
                 {"c_interp", OBJ_IGNORED},
                 {"d_interp", OBJ_IGNORED},
                 {"shadow_obj", OBJ_IGNORED},
                 {"trace_obj", OBJ_IGNORED}};
    text_skip_mark(text);
    Text word = text_word(text);
    if (text_is_empty(word) || *word.at == '#') return OBJ_IGNORED;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_is(word, known[i].keyword)) return known[i].statement;
    return OBJ_UNKNOWN;
}

// NULL if the line has none. The '#' of Microsoft's 1.#QNAN starts none.
static const char *find_comment(Text line) {
    const char *mark = memchr(line.at, '#', text_length(line));
    while (mark && mark > line.at && mark[-1] == '.')
        mark = memchr(mark + 1, '#', (size_t)(line.end - mark - 1));
    return mark;
}

// Names may hold '#', and a comment may end with a backslash, as a folder's path does.
static void clean(char *bytes, size_t size) {
    Text text = {bytes, bytes + size};
    bool continued = false, has_numbers = false;
    while (!text_is_empty(text)) {
        text_skip_mark(&text);
        Text line = text_trim(text_line(&text)), rest = line;
        if (!continued) has_numbers = obj_statement(&rest) <= OBJ_FACE;
        const char *blank = has_numbers || text_peek(&line) == '#' ? find_comment(line) : NULL;
        continued = !blank && !text_is_empty(line) && line.end[-1] == '\\';
        if (blank) memset(bytes + (blank - bytes), ' ', (size_t)(line.end - blank));
        if (continued) memset(bytes + (line.end - 1 - bytes), ' ', (size_t)(text.at - line.end + 1));
    }
}

bool obj_view_open(ObjView *view, const ObjChunk *chunk, Error *error) {
    *view = (ObjView){chunk->text, chunk->text.at, chunk->text.at, NULL};
    if (!chunk->needs_cleaning) return true;
    size_t size = text_length(chunk->text);
    view->start = view->copy = memory_copy(chunk->text.at, size, 1);
    if (!view->copy) return error_out_of_memory(error);
    clean(view->copy, size);
    view->text = (Text){view->copy, view->copy + size};
    return true;
}

typedef uint8_t Sixteen __attribute__((vector_size(16)));

// Goes to the end of the line, and counts the words that follow a blank, sixteen bytes at a time.
static size_t count_words(Text *text) {
    const uint64_t ones = UINT64_MAX / 255;
    size_t count = 0;
    if (text_is_empty(*text) || is_line_end(*text->at)) return 0;
    for (text->at++; text_length(*text) >= sizeof(Sixteen); text->at += sizeof(Sixteen)) {
        Sixteen bytes, before;
        memcpy(&bytes, text->at, sizeof bytes);
        memcpy(&before, text->at - 1, sizeof before);
        Sixteen is_start = (Sixteen)((bytes > ' ') & (before <= ' ')) & 1;
        Sixteen is_end = (Sixteen)((bytes == '\n') | (bytes == '\r'));
        uint64_t starts[2], ends[2];
        memcpy(starts, &is_start, sizeof starts);
        memcpy(ends, &is_end, sizeof ends);
        if (!(ends[0] | ends[1])) {
            count += (starts[0] + starts[1]) * ones >> 56;
            continue;
        }
        uint64_t end = ends[0] ? ends[0] : ends[1], before_end = (end - 1) & ~end;
        text->at += __builtin_ctzll(end) / 8 + (ends[0] ? 0 : 8);
        return count +
               ((ends[0] ? starts[0] & before_end : starts[0] + (starts[1] & before_end)) * ones >> 56);
    }
    for (; text->at < text->end && !is_line_end(*text->at); text->at++)
        count += (uint8_t)text->at[-1] <= ' ' && (uint8_t)*text->at > ' ';
    return count;
}

static bool note_name(Names *names, size_t limit, Text name, uint32_t *last) {
    if (names->count > limit) return true; // the total will be past the limit too
    *last = names_add(names, text_trim(name));
    return *last != NO_NAME;
}

static bool note_other(const InputFile *input, ObjChunk *chunk, ObjStatement statement, Text rest,
                       const char *place, Error *error) {
    bool ok = true;
    if (statement == OBJ_PART) ok = note_name(&chunk->parts, OBJ_MAX_PARTS, rest, &chunk->last_part);
    if (statement == OBJ_MATERIAL)
        ok = note_name(&chunk->materials, OBJ_MAX_MATERIALS, rest, &chunk->last_material);
    if (statement == OBJ_LIBRARY) ok = note_name(&chunk->libraries, OBJ_MAX_LIBRARIES, rest, &(uint32_t){0});
    if (statement == OBJ_SMOOTHING) chunk->last_smoothing = obj_smoothing_group(rest);
    if (statement == OBJ_UNKNOWN) {
        Text line = {place, chunk->text.end};
        line = text_line(&line);
        for (const char *at = line.at; at < line.end; at++)
            if ((uint8_t)*at < '\t') return text_expected(input, at, "a statement", error);
        if (!chunk->first_unknown) chunk->first_unknown = place;
    }
    return ok || error_out_of_memory(error);
}

static bool count_lines(const Obj *obj, ObjChunk *chunk, const ObjView *view, Error *error) {
    Text last_material = {view->start, view->start};
    for (Text text = view->text; !text_is_empty(text); text.at += !text_is_empty(text)) {
        if (is_line_end(*text.at)) continue;
        const char *place = obj_view_place(view, text.at);
        ObjStatement statement = obj_statement(&text);
        const char *arguments = text.at;
        size_t words = count_words(&text);
        if (statement <= OBJ_NORMAL) {
            chunk->counts.attributes[statement]++;
            chunk->has_colours |= statement == OBJ_POSITION && words >= 6;
        } else if (statement <= OBJ_FACE) {
            PrimitiveKind kind = obj_primitive_kind(statement);
            if (words >= kind)
                chunk->counts.primitives[kind] += words - kind + 1;
            else if (obj_view_place(view, text.at) == obj->text.end)
                return text_expected(obj->input, obj->text.end, "another corner", error);
            else if (!chunk->first_short)
                chunk->first_short = place;
            if (statement != OBJ_FACE || words <= 3) continue;
            chunk->has_polygons = true;
            if (words > POLYGON_MAX_CORNERS)
                return text_error(obj->input, place, error, "a face has more than %d corners",
                                  POLYGON_MAX_CORNERS);
        } else {
            Text rest = {arguments, text.at};
            if (statement == OBJ_MATERIAL && !text_is_empty(rest) && text_equals(rest, last_material))
                continue;
            if (statement == OBJ_MATERIAL) last_material = rest;
            if (!note_other(obj->input, chunk, statement, rest, place, error)) return false;
        }
    }
    return true;
}

bool obj_count_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Obj *obj = context;
    Text text = text_chunk(obj->text, index);
    size_t size = text_length(text);
    ObjChunk chunk = {.text = text,
                      .needs_cleaning = memchr(text.at, '#', size) || memchr(text.at, '\\', size),
                      .last_smoothing = OBJ_SMOOTHING_UNSAID,
                      .last_part = NO_NAME,
                      .last_material = NO_NAME};
    ObjView view;
    bool ok = obj_view_open(&view, &chunk, error) && count_lines(obj, &chunk, &view, error);
    obj->chunks[index] = chunk;
    free(view.copy);
    input_consume(obj->input, text.at, size);
    return ok;
}
