// Only the space between numbers changes, so the copy has the file's size.
#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/ply/elements.h"

// Blanks out the space before the number, but for one line end if it starts a record.
static bool take_number(Text *text, const char *file, char *copy, bool starts_record, double *value) {
    const char *gap = text->at;
    text_skip_space(text);
    memset(copy + (gap - file), ' ', (size_t)(text->at - gap));
    if (starts_record && text->at > gap) copy[gap - file] = '\n';
    return text_number(text, value);
}

static bool take_record(Text *text, const char *file, char *copy, const RecordLayout *layout) {
    for (size_t i = 0; i < layout->column_count; i++) {
        double length, ignored;
        if (!take_number(text, file, copy, i == 0, &length)) return false;
        if (!layout->columns[i].is_list) continue;
        if (!(length >= 0 && length <= (double)text_length(*text))) return false;
        for (size_t k = 0; k < (size_t)length; k++)
            if (!take_number(text, file, copy, false, &ignored)) return false;
    }
    return true;
}

char *ply_unwrap(const PlyFile *file) {
    const char *bytes = (const char *)file->input->bytes;
    char *copy =
        progress_cancelled(file->input->def->progress) ? NULL : memory_copy(bytes, file->input->size, 1);
    Text text = file->body;
    bool ok = copy;
    for (const Element *element = file->elements; element && element < file->elements + file->element_count;
         element++)
        for (size_t i = 0; ok && element->layout.column_count > 0 && i < element->count; i++)
            ok = take_record(&text, bytes, copy, &element->layout);
    text_skip_space(&text);
    if (ok && text_is_empty(text)) return copy;
    free(copy);
    return NULL;
}
