#include "viewer/panels/panels.h"

#include "base/error.h"
#include "base/vec.h"
#include "render/frame/frame_def.h"
#include "settings/options.h"
#include "settings/settings.h"
#include "settings/value.h"
#include "viewer/input/event.h"
#include "viewer/input/key.h"
#include "viewer/input/keys.h"
#include "viewer/messages.h"
#include "viewer/panels/timeline.h"
#include "viewer/tools/fields.h"
#include "viewer/tools/section.h"
#include "viewer/tools/tools.h"
#include "viewer/view_state.h"
#include "viewport/figure/typeface.h"
#include "viewport/figure/widgets.h"
#include "viewport/survey.h"

#include <string.h>

static Cell cell_of(const Panels *panels) { return typeface_cell(panels->text_size); }

int panels_left(const Panels *panels, const ViewState *state) {
    return parts_panel_box(&panels->parts, state, cell_of(panels)).width;
}

static Box timeline_of(const Panels *panels, const ViewState *state) {
    return timeline_box(state, cell_of(panels), panels_left(panels, state));
}

static int entry_height(Cell cell) { return cell.height + cell.margin / 2 * 2; }

int panels_bottom(const Panels *panels, const ViewState *state) {
    return timeline_of(panels, state).height +
           (panels->typing == TYPING_PLANE ? entry_height(cell_of(panels)) + cell_of(panels).margin : 0);
}

bool panels_cover(const Panels *panels, const ViewState *state, double x, double y) {
    return x < panels_left(panels, state) || box_holds(timeline_of(panels, state), x, y);
}

void panels_draw(const Panels *panels, const ViewState *state, const Sheet *sheet) {
    enum { ENTRY_COLUMNS = 44 };
    parts_panel_draw(&panels->parts, state, panels->typing == TYPING_SEARCH, sheet);
    timeline_draw(state, panels_left(panels, state), sheet);
    if (panels->typing != TYPING_PLANE) return;
    Cell cell = sheet->cell;
    Box box = {(state->request.width - ENTRY_COLUMNS * cell.width) / 2,
               state->request.height - panels_bottom(panels, state) - cell.margin, ENTRY_COLUMNS * cell.width,
               entry_height(cell)};
    widget_entry(sheet, box, panels->plane, "The plane, as z=12.5 or NX,NY,NZ,D", true);
}

void panels_open(Panels *panels, const ViewState *state, Action action) {
    panels->typing = action == ACTION_FIND           ? TYPING_SEARCH
                     : action == ACTION_TYPE_SECTION ? TYPING_PLANE
                                                     : TYPING_NOTHING;
    panels->plane[0] = '\0';
    if (action == ACTION_TYPE_SECTION) return;
    panels->parts.is_shown = action == ACTION_FIND || !panels->parts.is_shown;
    panels->parts.search[0] = '\0';
    parts_panel_list(&panels->parts, state->model);
    if (!panels->parts.is_shown) panels->typing = TYPING_NOTHING;
}

bool panels_use_mouse(Panels *panels, Tools *tools, ViewState *state, Event *event, Messages *messages) {
    bool is_press = event->kind == EVENT_PRESS || event->kind == EVENT_DOUBLE_CLICK,
         follows = event->kind == EVENT_MOTION || event->kind == EVENT_RELEASE;
    if (!is_press && !follows && event->kind != EVENT_WHEEL) return false;
    Grip grip = follows                                                              ? panels->grip
                : event->x < panels_left(panels, state)                              ? GRIP_PARTS
                : box_holds(timeline_of(panels, state), event->x, event->y)          ? GRIP_TIMELINE
                : fields_use_mouse(tools, state, event, panels->text_size, messages) ? GRIP_LEGEND
                                                                                     : GRIP_NONE;
    if (is_press) panels->grip = grip, panels->typing = TYPING_NOTHING;
    if (event->kind == EVENT_RELEASE) return grip != GRIP_NONE;
    if (grip == GRIP_TIMELINE) timeline_use_mouse(state, cell_of(panels), panels_left(panels, state), event);
    Action action = grip == GRIP_PARTS && panels->parts.is_shown
                        ? parts_panel_use_mouse(&panels->parts, state, cell_of(panels), event)
                        : ACTION_NONE;
    if (action != ACTION_NONE)
        *event = (Event){.kind = EVENT_COMMAND, .action = action, .x = event->x, .y = event->y};
    return grip != GRIP_NONE;
}

// A plane that is square to an axis cuts away the side that the eye is on.
static bool set_plane(const char *text, ViewState *state, Error *error) {
    FrameDef *frame = &state->request.frame;
    text += strspn(text, " ");
    int axis = (*text | 0x20) - 'x';
    if (axis < 0 || axis > 2) return value_parse(&options[OPTION_SECTION], text, &frame->section, error);
    double place;
    if (!value_parse(&options[OPTION_WARP_SCALE], text + 1 + strspn(text + 1, " ="), &place, error))
        return false;
    frame->section = section_across(state->model->bulk, &frame->camera, axis);
    frame->section.offset =
        vec3_dot(frame->section.normal,
                 vec3_axis(axis, place * (axis == 2 ? survey_exaggeration(state->model->scene) : 1)));
    return true;
}

void panels_type(Panels *panels, ViewState *state, const Event *event, Messages *messages) {
    bool searches = panels->typing == TYPING_SEARCH;
    char *text = searches ? panels->parts.search : panels->plane;
    size_t length = strlen(text);
    Key key = event->kind == EVENT_TEXT ? KEY_NONE : event->key;
    Error error;
    if (event->kind == EVENT_TEXT && length + strlen(event->text) < ENTRY_SIZE)
        memcpy(text + length, event->text, strlen(event->text) + 1);
    for (size_t end = length; key == KEY_BACKSPACE && end > 0;) {
        bool is_first_byte = (text[--end] & 0xc0) != 0x80;
        text[end] = '\0';
        if (is_first_byte) break;
    }
    if (key == KEY_ESCAPE) *text = '\0';
    if (searches && strlen(text) != length) parts_panel_list(&panels->parts, state->model);
    if (searches && (key == KEY_UP || key == KEY_DOWN))
        parts_panel_select_found(&panels->parts, state, cell_of(panels), key == KEY_DOWN ? 1 : -1);
    if (searches && key == KEY_ENTER && *text && !panels->parts.has_stepped)
        parts_panel_select_found(&panels->parts, state, cell_of(panels), 0);
    if (!searches && key == KEY_ENTER && !set_plane(text, state, &error))
        messages_say(messages, "%s", error.message);
    else if (key == KEY_ENTER || key == KEY_ESCAPE)
        panels->typing = TYPING_NOTHING;
}
