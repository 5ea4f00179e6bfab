// Keys are known by their place on the keyboard, so that no layout puts a command under a movement key.
// The numbers are USB's keyboard usages, as SDL's scancodes are, and the names those of a US keyboard.
#pragma once

#include <stdbool.h>

// clang-format off
typedef enum {
    KEY_NONE,
    KEY_A = 4, KEY_B, KEY_C, KEY_D, KEY_E, KEY_F, KEY_G, KEY_H, KEY_I, KEY_J, KEY_K, KEY_L, KEY_M,
    KEY_N, KEY_O, KEY_P, KEY_Q, KEY_R, KEY_S, KEY_T, KEY_U, KEY_V, KEY_W, KEY_X, KEY_Y, KEY_Z,
    KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_0,
    KEY_ENTER, KEY_ESCAPE, KEY_BACKSPACE, KEY_TAB, KEY_SPACE,
    KEY_MINUS, KEY_EQUALS, KEY_LEFT_BRACKET, KEY_RIGHT_BRACKET, KEY_BACKSLASH,
    KEY_SEMICOLON = 51, KEY_APOSTROPHE, KEY_GRAVE, KEY_COMMA, KEY_PERIOD, KEY_SLASH,
    KEY_F1 = 58, KEY_F2, KEY_F3, KEY_F4, KEY_F5, KEY_F6, KEY_F7, KEY_F8, KEY_F9, KEY_F10, KEY_F11, KEY_F12,
    KEY_INSERT = 73, KEY_HOME, KEY_PAGE_UP, KEY_DELETE, KEY_END, KEY_PAGE_DOWN,
    KEY_RIGHT, KEY_LEFT, KEY_DOWN, KEY_UP,
    KEY_PAD_1 = 89, KEY_PAD_2, KEY_PAD_3, KEY_PAD_4, KEY_PAD_5, KEY_PAD_6, KEY_PAD_7, KEY_PAD_8, KEY_PAD_9,
    KEY_LEFT_CTRL = 224, KEY_LEFT_SHIFT,
    KEY_RIGHT_SHIFT = 229,
    KEY_COUNT
} Key;
// clang-format on

// What the user's layout prints on the keys that type a character, in UTF-8. Empty for the US label.
typedef struct {
    char labels[KEY_SLASH + 1][8];
    bool lacks_ctrl; // the front end gives that key for Shift with C
} KeyLayout;
