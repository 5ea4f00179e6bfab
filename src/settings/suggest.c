#include "settings/suggest.h"

#include "base/vec.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MAX_WORD = 40 };

// The fewest insertions, deletions, changes and swaps of neighbours that turn one word into the other.
static int edit_distance(const char *a, const char *b) {
    int a_length = (int)strnlen(a, MAX_WORD), b_length = (int)strnlen(b, MAX_WORD);
    int edits[MAX_WORD + 1][MAX_WORD + 1] = {{0}}; // between the first i letters of a and the first j of b
    for (int i = 0; i <= a_length; i++) edits[i][0] = i;
    for (int j = 0; j <= b_length; j++) edits[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        for (int j = 1; j <= b_length; j++) {
            int best = int_min(int_min(edits[i - 1][j], edits[i][j - 1]) + 1,
                               edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = int_min(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

// Lower is nearer, and INT_MAX is not near at all.
static int remoteness(const char *word, const char *name) {
    int length = (int)strlen(word), edits = edit_distance(word, name);
    if (edits <= 1 + length / 8) return edits;
    if (length >= 3 && strstr(name, word)) return MAX_WORD + edits + (strstr(name, word) != name);
    if (edits <= (length + 1) / 3) return 2 * MAX_WORD + edits;
    if (strlen(name) >= 4 && strstr(word, name)) return 3 * MAX_WORD + edits;
    return INT_MAX;
}

const char *suggest_nearest(const char *word, const char *const *names, size_t count) {
    char lower[MAX_WORD + 1] = "";
    for (int i = 0; i < MAX_WORD && word[i]; i++) lower[i] = (char)tolower((unsigned char)word[i]);
    const char *nearest = NULL;
    int least = INT_MAX;
    for (size_t i = 0; i < count; i++) {
        int score = remoteness(lower, names[i]);
        if (score >= least) continue;
        least = score;
        nearest = names[i];
    }
    return nearest;
}
