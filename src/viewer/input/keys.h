// The one table of keys: it turns a key into an action, and the help is made from it.
#pragma once

#include "viewer/input/key.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    ACTION_NONE,

    // These act for as long as their key is held.
    ACTION_FORWARD,
    ACTION_BACK,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_FASTER,
    ACTION_ORBIT_LEFT,
    ACTION_ORBIT_RIGHT,
    ACTION_ORBIT_UP,
    ACTION_ORBIT_DOWN,
    ACTION_ROLL_LEFT,
    ACTION_ROLL_RIGHT,
    ACTION_WALK_FORWARD,
    ACTION_WALK_BACK,
    ACTION_WALK_LEFT,
    ACTION_WALK_RIGHT,
    ACTION_SECTION_DEEPER,
    ACTION_SECTION_SHALLOWER,
    ACTION_NARROWER_VIEW,
    ACTION_WIDER_VIEW,

    // Commands, which act once when their key goes down.
    ACTION_CAPTURE,
    ACTION_RELEASE,
    ACTION_RESET_VIEW,
    ACTION_VIEW_FRONT,
    ACTION_VIEW_RIGHT,
    ACTION_VIEW_TOP,
    ACTION_VIEW_OPPOSITE,
    ACTION_NEXT_ENGINE,
    ACTION_NEXT_STYLE,
    ACTION_NEXT_SHADING,
    ACTION_NEXT_PROJECTION,
    ACTION_NEXT_CHANNEL,
    ACTION_NEXT_ENVIRONMENT,
    ACTION_GROUND_SHADOW,
    ACTION_EFFECTS,
    ACTION_PAUSE,
    ACTION_PREVIOUS_CLIP,
    ACTION_NEXT_CLIP,
    ACTION_GUIDES,
    ACTION_PREVIOUS_FIELD,
    ACTION_NEXT_FIELD,
    ACTION_NEXT_RAMP,
    ACTION_SMALLER_POINTS,
    ACTION_LARGER_POINTS,
    ACTION_SCALE_BAR,
    ACTION_CONTOURS,
    ACTION_TURN_SUN,
    ACTION_THINNER_SLAB,
    ACTION_THICKER_SLAB,
    ACTION_PROFILE,
    ACTION_CLIP_BOX,
    ACTION_MARK,
    ACTION_EXTEND_LINE,
    ACTION_UNMARK,
    ACTION_PRINT_MEASUREMENT,
    ACTION_SECTION,
    ACTION_SECTION_AXIS,
    ACTION_DEFECTS,
    ACTION_HIDE,
    ACTION_ISOLATE,
    ACTION_SHOW_ALL,
    ACTION_UNDO,
    ACTION_SEE_THROUGH,
    ACTION_FRAME,
    ACTION_PARTS,
    ACTION_FIND,
    ACTION_OUTLINES,
    ACTION_OVERHANGS,
    ACTION_WALL,
    ACTION_PEAK,
    ACTION_SECTION_ON_FACE,
    ACTION_TYPE_SECTION,
    ACTION_NEXT_COMPONENT,
    ACTION_WARP,
    ACTION_LESS_WARP,
    ACTION_MORE_WARP,
    ACTION_STEP_BACK,
    ACTION_STEP_ON,
    ACTION_SCENE_1,
    ACTION_SCENE_2,
    ACTION_SCENE_3,
    ACTION_SCENE_4,
    ACTION_SCENE_5,
    ACTION_PREVIOUS_FILE,
    ACTION_NEXT_FILE,
    ACTION_OWN_MODEL,
    ACTION_RELOAD,
    ACTION_PRINT_VIEW,
    ACTION_SCREENSHOT,
    ACTION_HELP,
    ACTION_STATISTICS,
    ACTION_FULL_SCREEN,
    ACTION_QUIT,
    ACTION_COUNT,

    ACTION_FIRST_COMMAND = ACTION_CAPTURE
} Action;

// With Shift, a key that has no other meaning keeps its own.
Action keys_action(Key key, bool shift);

// As the user's layout labels them. A NULL layout is the US one.
typedef struct {
    char text[48];
} KeyNames;

KeyNames keys_name(const KeyLayout *layout, Action action);
// Of the action's key and those beside it in the help, such as "W A S D".
KeyNames keys_group_name(const KeyLayout *layout, Action action);

enum { HELP_MAX_ROWS = 72 };

typedef struct {
    KeyNames input; // or what the mouse does; empty for a heading
    const char *text;
} HelpRow;

// Returns the number of rows.
size_t keys_help(const KeyLayout *layout, HelpRow rows[HELP_MAX_ROWS]);
