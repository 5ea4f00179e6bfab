#include "viewer/panels/timeline.h"

#include "base/vec.h"
#include "scene/scene.h"
#include "viewer/input/event.h"
#include "viewer/view_state.h"
#include "viewport/figure/canvas.h"
#include "viewport/figure/typeface.h"
#include "viewport/figure/widgets.h"

#include <math.h>
#include <stdio.h>

enum { BUTTON_COLUMNS = 3, LABEL_COLUMNS = 22, WIDEST_COLUMNS = 110 };
enum { BUTTON_BACK, BUTTON_PLAY, BUTTON_ON, BUTTON_COUNT };

// A motion that never repeats is shown a stretch at a time.
static const double frame_seconds = 1.0 / 30, stretch_seconds = 10, steps_per_second = 10,
                    least_series_seconds = 2;

Box timeline_box(const ViewState *state, Cell cell, int left) {
    if (!state->model || state->model->scene->animator_count == 0 ||
        !(state->paused || scene_series(state->model->scene)))
        return (Box){0};
    int room = state->request.width - left,
        width = int_min(room - 2 * cell.margin, WIDEST_COLUMNS * cell.width),
        height = cell.height + cell.margin / 2 * 2;
    return (Box){left + (room - width) / 2, state->request.height - height - cell.margin / 2 * 2, width,
                 height};
}

static Box slider_in(Box box, Cell cell) {
    int before = (BUTTON_COUNT * BUTTON_COLUMNS + 2) * cell.width;
    return (Box){box.x + before, box.y, int_max(box.width - before - (LABEL_COLUMNS + 2) * cell.width, 1),
                 box.height};
}

// The time that the slider spans, and where that starts.
static double span_of(const ViewState *state, double *start) {
    double seconds = scene_clip_seconds(state->model->scene, state->request.clip),
           span = seconds > 0 ? seconds : stretch_seconds;
    *start = span * floor(state->request.seconds / span);
    return span;
}

void timeline_draw(const ViewState *state, int left, const Sheet *sheet) {
    Cell cell = sheet->cell;
    Box box = timeline_box(state, cell, left), slider = slider_in(box, cell);
    if (box.width <= 0) return;
    const Clip *series = scene_series(state->model->scene);
    double start, span = span_of(state, &start), share = (state->request.seconds - start) / span;
    char label[96];
    if (series) {
        size_t step = clip_step_at(series, state->request.seconds);
        share = (double)step / (double)(series->step_count - 1);
        snprintf(label, sizeof label, "%zu/%zu  t = %.6g", step + 1, series->step_count, series->steps[step]);
    } else {
        bool repeats = scene_clip_seconds(state->model->scene, state->request.clip) > 0;
        snprintf(label, sizeof label, repeats ? "%.2f of %.2f s" : "%.2f s",
                 state->request.seconds - (repeats ? start : 0), span);
    }
    widget_panel(sheet, box, PANEL_COLOUR);
    const char *const signs[BUTTON_COUNT] = {"◂", state->paused ? "▶" : "▮", "▸"};
    for (int i = 0; i < BUTTON_COUNT; i++)
        widget_label(sheet,
                     (Box){box.x + (i * BUTTON_COLUMNS + 1) * cell.width, box.y, 2 * cell.width, box.height},
                     signs[i], TEXT_COLOUR);
    widget_slider(sheet, slider, share, true);
    widget_label(
        sheet, (Box){slider.x + slider.width + 2 * cell.width, box.y, LABEL_COLUMNS * cell.width, box.height},
        label, TEXT_COLOUR);
}

void timeline_step(ViewState *state, int direction) {
    const Clip *series = scene_series(state->model->scene);
    double *seconds = &state->request.seconds;
    state->paused |= state->model->scene->animator_count > 0;
    if (series)
        *seconds =
            series->steps[(clip_step_at(series, *seconds) + (direction > 0 ? 1 : series->step_count - 1)) %
                          series->step_count];
    else if (state->paused)
        *seconds = fmax(round(*seconds / frame_seconds) + direction, 0) * frame_seconds;
}

void timeline_use_mouse(ViewState *state, Cell cell, int left, const Event *event) {
    Box box = timeline_box(state, cell, left), slider = slider_in(box, cell);
    int button = (int)floor((event->x - box.x) / (BUTTON_COLUMNS * cell.width));
    if (event->kind == EVENT_WHEEL) {
        timeline_step(state, event->dy > 0 ? 1 : -1);
    } else if (event->kind != EVENT_MOTION && button < BUTTON_COUNT) {
        if (button == BUTTON_PLAY)
            state->paused = !state->paused;
        else
            timeline_step(state, button == BUTTON_ON ? 1 : -1);
    } else if (event->kind != EVENT_MOTION || event->x - event->dx >= slider.x - cell.width) {
        const Clip *series = scene_series(state->model->scene);
        double share = clamp((event->x - slider.x) / slider.width, 0, 0.9999), start,
               span = span_of(state, &start);
        state->request.seconds =
            series ? series->steps[lround(share * (double)(series->step_count - 1))] : start + share * span;
        state->paused = true;
    }
}

// A simulation's times may be microseconds or years.
void timeline_play(ViewState *state, double seconds) {
    const Clip *series = scene_series(state->model->scene);
    double *time = &state->request.seconds;
    if (series) *time = fmax(*time, series->steps[0]);
    *time += series ? seconds * (series->seconds - series->steps[0]) /
                          fmax((double)series->step_count / steps_per_second, least_series_seconds)
                    : seconds;
}
