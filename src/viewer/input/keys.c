#include "viewer/input/keys.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { KEYS_PER_ROW = 5 };

typedef struct {
    const char *text;
    const char *label; // shown instead of the keys' names
    struct {
        Key key;
        Action action;
        bool shift;
    } keys[KEYS_PER_ROW];
} Row;

#define KEY(name, action) \
    { KEY_##name, ACTION_##action, false }
#define SHIFTED(name, action) \
    { KEY_##name, ACTION_##action, true }

// A row with neither keys nor a label is a heading.
static const Row table[] = {
    {.text = "Fly"},
    {"forward, left, back, right", .keys = {KEY(W, FORWARD), KEY(A, LEFT), KEY(S, BACK), KEY(D, RIGHT)}},
    {"up, down", "Space, Left Ctrl", {KEY(SPACE, UP), KEY(LEFT_CTRL, DOWN)}},
    {"four times faster", "Shift", {KEY(LEFT_SHIFT, FASTER), KEY(RIGHT_SHIFT, FASTER)}},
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
    {"narrower, wider field of view", .keys = {KEY(HOME, NARROWER_VIEW), KEY(END, WIDER_VIEW)}},
    {"reset the view; frame the part", .keys = {KEY(R, RESET_VIEW), SHIFTED(R, FRAME)}},
    {"front, right, top, opposite",
     .keys = {KEY(F6, VIEW_FRONT), KEY(F7, VIEW_RIGHT), KEY(F8, VIEW_TOP), KEY(F9, VIEW_OPPOSITE)}},
    {"the same",
     "keypad 1 3 7 9",
     {KEY(PAD_1, VIEW_FRONT), KEY(PAD_3, VIEW_RIGHT), KEY(PAD_7, VIEW_TOP), KEY(PAD_9, VIEW_OPPOSITE)}},

    {.text = "Look"},
    {"next engine", .keys = {KEY(TAB, NEXT_ENGINE)}},
    {"next style, shading, projection",
     .keys = {KEY(V, NEXT_STYLE), KEY(B, NEXT_SHADING), KEY(O, NEXT_PROJECTION)}},
    {"occlusion and shadows when still", .keys = {KEY(T, EFFECTS)}},
    {"panorama, ground shadow, channel",
     .keys = {SHIFTED(O, NEXT_ENVIRONMENT), SHIFTED(G, GROUND_SHADOW), SHIFTED(V, NEXT_CHANNEL)}},
    {"outlines, overhangs", .keys = {SHIFTED(E, OUTLINES), SHIFTED(B, OVERHANGS)}},
    {"smaller, larger points", .keys = {KEY(MINUS, SMALLER_POINTS), KEY(EQUALS, LARGER_POINTS)}},
    {"pause; a step back, on", .keys = {KEY(P, PAUSE), SHIFTED(COMMA, STEP_BACK), SHIFTED(PERIOD, STEP_ON)}},
    {"previous, next clip", .keys = {KEY(COMMA, PREVIOUS_CLIP), KEY(PERIOD, NEXT_CLIP)}},

    {.text = "Inspect"},
    {"ground grid and axes", .keys = {KEY(G, GUIDES)}},
    {"mark a point, add one, take back",
     .keys = {KEY(M, MARK), KEY(ENTER, EXTEND_LINE), KEY(BACKSPACE, UNMARK)}},
    {"a wall's thickness; a field's peak", .keys = {SHIFTED(M, WALL), SHIFTED(8, PEAK)}},
    {"print and copy the measurement", .keys = {KEY(F4, PRINT_MEASUREMENT)}},
    {"profile, clip box from the marks", .keys = {KEY(Y, PROFILE), KEY(F2, CLIP_BOX)}},
    {"section plane, its next axis", .keys = {KEY(N, SECTION), KEY(BACKSLASH, SECTION_AXIS)}},
    {"lay it on a face; type it in", .keys = {SHIFTED(N, SECTION_ON_FACE), SHIFTED(BACKSLASH, TYPE_SECTION)}},
    {"move the section plane",
     .keys = {KEY(LEFT_BRACKET, SECTION_DEEPER), KEY(RIGHT_BRACKET, SECTION_SHALLOWER)}},
    {"move the section plane", .label = "Shift+right drag"},
    {"thinner, thicker slab", .keys = {KEY(SEMICOLON, THINNER_SLAB), KEY(APOSTROPHE, THICKER_SLAB)}},
    {"previous, next field; its colours",
     .keys = {KEY(6, PREVIOUS_FIELD), KEY(7, NEXT_FIELD), KEY(8, NEXT_RAMP)}},
    {"a vector's next component", .keys = {SHIFTED(7, NEXT_COMPONENT)}},
    {"warp by a vector; less, more",
     .keys = {SHIFTED(9, WARP), SHIFTED(MINUS, LESS_WARP), SHIFTED(EQUALS, MORE_WARP)}},
    {"scale bar, contours, turn the sun",
     .keys = {KEY(9, SCALE_BAR), KEY(GRAVE, CONTOURS), KEY(F10, TURN_SUN)}},
    {"holes and other faults of a mesh", .keys = {KEY(E, DEFECTS)}},
    {"hide, isolate a part; show all", .keys = {KEY(DELETE, HIDE), KEY(SLASH, ISOLATE), KEY(U, SHOW_ALL)}},
    {"see through it; undo", .keys = {SHIFTED(T, SEE_THROUGH), SHIFTED(U, UNDO)}},
    {"list of parts; search it", .keys = {SHIFTED(P, PARTS), KEY(INSERT, PARTS), SHIFTED(F, FIND)}},
    {"statistics", .keys = {KEY(F3, STATISTICS)}},

    {.text = "Open and save"},
    {"wave, cube, robot, room, shards",
     .keys = {KEY(1, SCENE_1), KEY(2, SCENE_2), KEY(3, SCENE_3), KEY(4, SCENE_4), KEY(5, SCENE_5)}},
    {"back to your own model", .keys = {KEY(0, OWN_MODEL)}},
    {"previous, next file", .keys = {KEY(PAGE_UP, PREVIOUS_FILE), KEY(PAGE_DOWN, NEXT_FILE)}},
    {"reload", .keys = {KEY(F5, RELOAD)}},
    {"print and copy the view as flags", .keys = {KEY(C, PRINT_VIEW)}},
    {"screenshot", .keys = {KEY(F12, SCREENSHOT)}},

    {.text = "Window"},
    {"this help", .keys = {KEY(H, HELP), KEY(F1, HELP)}},
    {"full screen", .keys = {KEY(F11, FULL_SCREEN)}},
    {"quit, when pressed twice", .keys = {KEY(Q, QUIT)}},
};

static_assert(COUNT_OF(table) <= HELP_MAX_ROWS, "the help has no room for every row");

Action keys_action(Key key, bool shift) {
    for (size_t row = 0; row < COUNT_OF(table); row++)
        for (int i = 0; i < KEYS_PER_ROW; i++)
            if (table[row].keys[i].key == key && table[row].keys[i].shift == shift)
                return table[row].keys[i].action;
    return shift ? keys_action(key, false) : ACTION_NONE;
}

static KeyNames key_name(const KeyLayout *layout, Key key) {
    // From KEY_A to KEY_SLASH. A space stands for a key that has a word.
    static const char characters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890     -=[]\\#;'`,./";
    static const char *const words[KEY_COUNT] = {
        [KEY_ENTER] = "Enter",    [KEY_BACKSPACE] = "Bksp",    [KEY_HOME] = "Home",
        [KEY_END] = "End",        [KEY_ESCAPE] = "Esc",        [KEY_TAB] = "Tab",
        [KEY_SPACE] = "Space",    [KEY_DELETE] = "Delete",     [KEY_INSERT] = "Insert",
        [KEY_PAGE_UP] = "PageUp", [KEY_PAGE_DOWN] = "PageDown"};
    KeyNames name = {0};
    if (words[key])
        snprintf(name.text, sizeof name.text, "%s", words[key]);
    else if (key >= KEY_F1 && key <= KEY_F12)
        snprintf(name.text, sizeof name.text, "F%d", (int)key - KEY_F1 + 1);
    else if (key <= KEY_SLASH && layout && *layout->labels[key])
        snprintf(name.text, sizeof name.text, "%s", layout->labels[key]);
    else if (key >= KEY_A && key <= KEY_SLASH)
        name.text[0] = characters[key - KEY_A];
    return name;
}

// Of the row's key for one action, or of all its keys for ACTION_NONE.
static KeyNames row_names(const KeyLayout *layout, const Row *row, Action only) {
    KeyNames names = {0};
    for (int i = 0; i < KEYS_PER_ROW && row->keys[i].action != ACTION_NONE; i++) {
        if (only != ACTION_NONE && (row->keys[i].action != only || *names.text)) continue;
        size_t used = strlen(names.text);
        snprintf(names.text + used, sizeof names.text - used, "%s%s%.8s", used ? " " : "",
                 row->keys[i].shift ? "⇧" : "", key_name(layout, row->keys[i].key).text);
    }
    return names;
}

static const Row *row_of(Action action) {
    for (size_t row = 0; row < COUNT_OF(table); row++)
        for (int i = 0; i < KEYS_PER_ROW; i++)
            if (table[row].keys[i].action == action) return &table[row];
    return table;
}

KeyNames keys_name(const KeyLayout *layout, Action action) {
    return row_names(layout, row_of(action), action);
}

KeyNames keys_group_name(const KeyLayout *layout, Action action) {
    return row_names(layout, row_of(action), ACTION_NONE);
}

size_t keys_help(const KeyLayout *layout, HelpRow rows[HELP_MAX_ROWS]) {
    for (size_t at = 0; at < COUNT_OF(table); at++) {
        rows[at] = (HelpRow){row_names(layout, &table[at], ACTION_NONE), table[at].text};
        if (table[at].label) snprintf(rows[at].input.text, sizeof rows[at].input.text, "%s", table[at].label);
        if (layout && layout->lacks_ctrl && table[at].keys[1].key == KEY_LEFT_CTRL)
            snprintf(rows[at].input.text, sizeof rows[at].input.text, "Space, ⇧C");
    }
    return COUNT_OF(table);
}
