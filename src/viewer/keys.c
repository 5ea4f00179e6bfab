#include "viewer/keys.h"

#include "base/memory.h"

#include <SDL_keyboard.h>
#include <assert.h>

enum { KEYS_PER_ROW = 5 };

typedef struct {
    const char *text;
    const char *label; // shown instead of the keys' names
    struct {
        SDL_Scancode scancode;
        Action action;
    } keys[KEYS_PER_ROW];
} Row;

#define KEY(name, action) \
    { SDL_SCANCODE_##name, ACTION_##action }

// A row with neither keys nor a label is a heading.
static const Row table[] = {
    {.text = "Fly"},
    {"forward, left, back, right", .keys = {KEY(W, FORWARD), KEY(A, LEFT), KEY(S, BACK), KEY(D, RIGHT)}},
    {"up, down", "Space, Left Ctrl", {KEY(SPACE, UP), KEY(LCTRL, DOWN)}},
    {"four times faster", "Shift", {KEY(LSHIFT, FASTER), KEY(RSHIFT, FASTER)}},
    {"capture, release the mouse", "F, Esc", {KEY(F, CAPTURE), KEY(ESCAPE, RELEASE)}},
    {"look; the wheel sets the speed", .label = "captured mouse"},
    {"walk the robot",
     .keys = {KEY(I, WALK_FORWARD), KEY(J, WALK_LEFT), KEY(K, WALK_BACK), KEY(L, WALK_RIGHT)}},

    {.text = "View"},
    {"orbit; with Shift, pan", .label = "left drag"},
    {"pan", .label = "middle drag"},
    {"look around", .label = "right drag"},
    {"zoom to the cursor", .label = "wheel"},
    {"set the focal point", .label = "double click"},
    {"orbit",
     "arrows",
     {KEY(LEFT, ORBIT_LEFT), KEY(RIGHT, ORBIT_RIGHT), KEY(UP, ORBIT_UP), KEY(DOWN, ORBIT_DOWN)}},
    {"roll", .keys = {KEY(Z, ROLL_LEFT), KEY(X, ROLL_RIGHT)}},
    {"reset the view", .keys = {KEY(R, RESET_VIEW)}},
    {"front, right, top, opposite",
     .keys = {KEY(F6, VIEW_FRONT), KEY(F7, VIEW_RIGHT), KEY(F8, VIEW_TOP), KEY(F9, VIEW_OPPOSITE)}},
    {"the same",
     "keypad 1 3 7 9",
     {KEY(KP_1, VIEW_FRONT), KEY(KP_3, VIEW_RIGHT), KEY(KP_7, VIEW_TOP), KEY(KP_9, VIEW_OPPOSITE)}},

    {.text = "Look"},
    {"next engine", .keys = {KEY(TAB, NEXT_ENGINE)}},
    {"next style, shading, projection",
     .keys = {KEY(V, NEXT_STYLE), KEY(B, NEXT_SHADING), KEY(O, NEXT_PROJECTION)}},
    {"occlusion and shadows when still", .keys = {KEY(T, EFFECTS)}},
    {"pause", .keys = {KEY(P, PAUSE)}},
    {"previous, next clip", .keys = {KEY(COMMA, PREVIOUS_CLIP), KEY(PERIOD, NEXT_CLIP)}},

    {.text = "Inspect"},
    {"ground grid and axes", .keys = {KEY(G, GUIDES)}},
    {"mark a measuring point", .keys = {KEY(M, MARK)}},
    {"section plane, its next axis", .keys = {KEY(N, SECTION), KEY(BACKSLASH, SECTION_AXIS)}},
    {"move the section plane",
     .keys = {KEY(LEFTBRACKET, SECTION_DEEPER), KEY(RIGHTBRACKET, SECTION_SHALLOWER)}},
    {"move the section plane", .label = "Shift+right drag"},
    {"holes and non-manifold edges", .keys = {KEY(E, DEFECTS)}},
    {"hide, isolate a part; show all", .keys = {KEY(DELETE, HIDE), KEY(SLASH, ISOLATE), KEY(U, SHOW_ALL)}},
    {"statistics", .keys = {KEY(F3, STATISTICS)}},

    {.text = "Open and save"},
    {"wave, cube, robot, room, shards",
     .keys = {KEY(1, SCENE_1), KEY(2, SCENE_2), KEY(3, SCENE_3), KEY(4, SCENE_4), KEY(5, SCENE_5)}},
    {"previous, next file", .keys = {KEY(PAGEUP, PREVIOUS_FILE), KEY(PAGEDOWN, NEXT_FILE)}},
    {"reload", .keys = {KEY(F5, RELOAD)}},
    {"print and copy the view as flags", .keys = {KEY(C, PRINT_VIEW)}},
    {"screenshot", .keys = {KEY(F12, SCREENSHOT)}},

    {.text = "Window"},
    {"this help", .keys = {KEY(H, HELP), KEY(F1, HELP)}},
    {"full screen", .keys = {KEY(F11, FULL_SCREEN)}},
    {"quit, when pressed twice", .keys = {KEY(Q, QUIT)}},
};

static_assert(COUNT_OF(table) <= HELP_MAX_ROWS, "the help has no room for every row");

Action keys_action(int scancode) {
    for (size_t row = 0; row < COUNT_OF(table); row++)
        for (int i = 0; i < KEYS_PER_ROW; i++)
            if ((int)table[row].keys[i].scancode == scancode) return table[row].keys[i].action;
    return ACTION_NONE;
}

// The digits keep their names even where the layout wants Shift for them.
static const char *key_name(SDL_Scancode scancode) {
    bool digit = scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_0;
    const char *name = digit ? "" : SDL_GetKeyName(SDL_GetKeyFromScancode(scancode));
    return *name ? name : SDL_GetScancodeName(scancode);
}

// Of the row's key for one action, or of all its keys for ACTION_NONE.
static KeyNames row_names(const Row *row, Action only) {
    KeyNames names = {0};
    for (int i = 0; i < KEYS_PER_ROW && row->keys[i].action != ACTION_NONE; i++) {
        if (only != ACTION_NONE && (row->keys[i].action != only || *names.text)) continue;
        if (*names.text) SDL_strlcat(names.text, " ", sizeof names.text);
        SDL_strlcat(names.text, key_name(row->keys[i].scancode), sizeof names.text);
    }
    return names;
}

static const Row *row_of(Action action) {
    for (size_t row = 0; row < COUNT_OF(table); row++)
        for (int i = 0; i < KEYS_PER_ROW; i++)
            if (table[row].keys[i].action == action) return &table[row];
    return table;
}

KeyNames keys_name(Action action) { return row_names(row_of(action), action); }

KeyNames keys_group_name(Action action) { return row_names(row_of(action), ACTION_NONE); }

size_t keys_help(HelpRow rows[HELP_MAX_ROWS]) {
    for (size_t at = 0; at < COUNT_OF(table); at++) {
        rows[at] = (HelpRow){row_names(&table[at], ACTION_NONE), table[at].text};
        if (table[at].label) SDL_strlcpy(rows[at].input.text, table[at].label, sizeof rows[at].input.text);
    }
    return COUNT_OF(table);
}
