#include "frontends/terminal/input.h"

#include "viewer/input/keys.h"

#include <math.h>
#include <string.h>

// Without releases, a key counts as held until its repeat is overdue. Keyboards wait about half a second
// before the first, and then send twenty or thirty a second.
static const double first_repeat_seconds = 0.55, repeat_seconds = 0.12, double_click_seconds = 0.4;

static void queue(TerminalInput *input, Event event) { input->queue[input->queued++] = event; }

static void take_key(TerminalInput *input, const Report *report, double now) {
    Event event = report->event;
    event.x = input->x, event.y = input->y;
    input->has_releases |= report->kind != REPORT_STROKE;
    // As in the page: a terminal cannot tell Ctrl by itself, so Shift with C flies down.
    if (event.key == KEY_C && event.kind == EVENT_KEY_UP)
        queue(input, (Event){EVENT_KEY_UP, .key = KEY_LEFT_CTRL});
    if (event.key == KEY_C && event.kind == EVENT_KEY_DOWN && event.shift && !input->wants_text)
        event.key = KEY_LEFT_CTRL;
    double *until = &input->held_until[event.key];
    bool is_repeat = report->kind == REPORT_REPEAT || *until > 0;
    if (event.key && (!is_repeat || input->wants_text)) queue(input, event);
    if (event.key && !input->has_releases) {
        Action action = keys_action(event.key, event.shift);
        bool lasts = action != ACTION_NONE && action < ACTION_FIRST_COMMAND && !input->wants_text;
        *until = now + (!lasts ? 0 : is_repeat ? repeat_seconds : first_repeat_seconds);
    }
    if (!input->wants_text || !*event.text || event.kind == EVENT_KEY_UP) return;
    event.kind = EVENT_TEXT;
    queue(input, event);
}

static void take_mouse(TerminalInput *input, Event event, double now) {
    event.x = (event.x - 0.5) * input->scale[0];
    event.y = (event.y - 0.5) * input->scale[1];
    double dx = event.x - input->x, dy = event.y - input->y;
    input->x = event.x, input->y = event.y;
    if (event.kind == EVENT_MOTION) event.dx = dx, event.dy = dy;
    if (fabs(dx) + fabs(dy) > 2) input->pressed_at = 0;
    if (event.kind == EVENT_PRESS && event.button == BUTTON_LEFT) {
        if (now - input->pressed_at < double_click_seconds) event.kind = EVENT_DOUBLE_CLICK;
        input->pressed_at = event.kind == EVENT_PRESS ? now : 0;
    }
    queue(input, event);
}

void terminal_input_take(TerminalInput *input, const Report *report, double now) {
    if (report->kind == REPORT_STROKE || report->kind == REPORT_KEY || report->kind == REPORT_REPEAT)
        take_key(input, report, now);
    else if (report->kind == REPORT_EVENT && report->event.kind == EVENT_FOCUS_LOST)
        queue(input, report->event);
    else if (report->kind == REPORT_EVENT)
        take_mouse(input, report->event, now);
}

bool terminal_input_poll(TerminalInput *input, double now, Event *event) {
    if (input->queued > 0) {
        *event = *input->queue;
        memmove(input->queue, input->queue + 1, (size_t)--input->queued * sizeof *event);
        return true;
    }
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (input->held_until[key] == 0 || input->held_until[key] > now) continue;
        input->held_until[key] = 0;
        *event = (Event){EVENT_KEY_UP, .key = key};
        return true;
    }
    return false;
}
