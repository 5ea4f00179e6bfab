// The code is a tree in hexadecimal digits, read from the last. A digit's low two bits count the sides that
// are halved, and one more than that many children follow. In a leaf the high two bits are the filament,
// where 3 means that further digits add to it.
#include "formats/3mf/paint.h"

#include <ctype.h>
#include <string.h>

enum { MAX_CUTS = 32 };

typedef struct {
    const char *first, *at;
    float area[MAX_FILAMENT + 1];
    uint8_t main;
} Tally;

// Negative at the end, or for what is not a digit.
static int next_digit(Tally *tally) {
    if (tally->at == tally->first) return -1;
    unsigned char c = (unsigned char)*--tally->at;
    return !isxdigit(c) ? -1 : isdigit(c) ? c - '0' : (c | 0x20) - 'a' + 10;
}

static bool add_leaf(Tally *tally, int filament, float area) {
    for (int digit = filament == 3 ? 15 : 0; digit == 15; filament += digit) {
        digit = next_digit(tally);
        if (digit < 0 || filament + digit > MAX_FILAMENT) return false;
    }
    tally->area[filament] += area;
    if (tally->area[filament] > tally->area[tally->main]) tally->main = (uint8_t)filament;
    return true;
}

static bool add_triangle(Tally *tally, float area, int depth) {
    static const float shares[4][4] = {{1}, {0.5F, 0.5F}, {0.5F, 0.25F, 0.25F}, {0.25F, 0.25F, 0.25F, 0.25F}};
    int digit = next_digit(tally);
    if (digit < 0 || depth > MAX_CUTS) return false;
    int halved = digit & 3;
    if (halved == 0) return add_leaf(tally, digit >> 2, area);
    for (int child = 0; child <= halved; child++)
        if (!add_triangle(tally, area * shares[halved][child], depth + 1)) return false;
    return true;
}

uint8_t paint_main_filament(const char *code, bool *is_mixed) {
    Tally tally = {.first = code, .at = code + strlen(code)};
    if (!add_triangle(&tally, 1, 0)) return 0;
    if (tally.area[tally.main] < 1) *is_mixed = true;
    return tally.main;
}
