#include "render/span/scanline.h"

#include <math.h>
#include <stdbool.h>

// Gives the pixels to the span. What was there is dropped, trimmed, or split in two.
static void cover(Scanline *line, const Span *span, int left, int right) {
    ScanlineBits first = (ScanlineBits)1 << left, end = (ScanlineBits)2 << (right - 1);
    if (right < SCANLINE_PIXELS) line->spans[right] = line->spans[scanline_start(line, right)];
    line->spans[left] = *span;
    line->starts = (line->starts & ~(end - first)) | first | end;
}

// The new span is compared with one old span at a time, from left to right. Stretches that it wins one after
// another become a single span.
typedef struct {
    Scanline *line;
    const Span *span;
    const Referee *referee;
    int won_from; // it has won every pixel from here up to the stretch in hand
} Contest;

static inline void concede(Contest *contest, int left, int right) {
    if (contest->won_from < left) cover(contest->line, contest->span, contest->won_from, left);
    contest->won_from = right;
}

static void compare_in_halves(Contest *contest, Span old, int left, int right, float crossing);

// Both are straight, so whichever is nearer at both ends is nearer throughout.
static inline void compare(Contest *contest, Span old, int left, int right) {
    float first = span_nearness(contest->span, left) - span_nearness(&old, left);
    float last = span_nearness(contest->span, right - 1) - span_nearness(&old, right - 1);
    float doubt = contest->referee->margin;
    bool is_clear = (first > doubt && last > doubt) || (first < -doubt && last < -doubt);
    if (!is_clear && right - left > 1)
        compare_in_halves(contest, old, left, right,
                          fabsf(first - last) > 2 * doubt ? first / (first - last) : 0.5F);
    else if (is_clear ? first < 0
                      : !contest->referee->wins(contest->referee->context, left, contest->span, &old))
        concede(contest, left, right);
}

// Cuts both spans where they cross, which is this share of the way. Spans that lie in one plane have no such
// place, and are halved down to single pixels, which the referee decides.
static void compare_in_halves(Contest *contest, Span old, int left, int right, float crossing) {
    int cut =
        left + 1 + (crossing > 0 ? (int)((crossing < 1 ? crossing : 1) * (float)(right - 1 - left)) : 0);
    if (cut == right) cut--;
    compare(contest, old, left, cut);
    compare(contest, old, cut, right);
}

void scanline_insert(Scanline *line, const Span *span, int left, int right, const Referee *referee) {
    Contest contest = {line, span, referee, left};
    for (int x = left, start = scanline_start(line, left); x < right; start = x) {
        int end = scanline_end(line, x);
        if (end > right) end = right;
        compare(&contest, line->spans[start], x, end);
        x = end;
    }
    concede(&contest, right, right);
}
