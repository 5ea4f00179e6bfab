#include "frontends/terminal/reports.h"

#include <stdint.h>
#include <string.h>

enum { ESCAPE = 0x1b, MOST_PARAMETERS = 24, SHIFT = 1, ALT = 2, CTRL = 4 };

// Parameters are parted by semicolons, and their parts by colons. One that is left out is 0.
typedef struct {
    char prefix, final;
    int values[MOST_PARAMETERS][3];
} Sequence;

// A terminal tells characters and not places, so these are a US keyboard's. From KEY_A on.
static void find_key(int character, Event *event) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\x1b\x7f\t -=[]\\\\;'`,./";
    static const char shifted[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\n\x1b\b\t _+{}||:\"~<>?";
    for (int i = 0; plain[i] && !event->key; i++) {
        if (character != plain[i] && character != shifted[i]) continue;
        event->key = (Key)(KEY_A + i);
        event->shift |= character != plain[i] && character > ' ';
    }
}

// As in the page: Alt with the top row gives F1 to F12.
static void heed_alt(Event *event) {
    Key key = event->key;
    event->key = key >= KEY_1 && key <= KEY_0 ? (Key)(KEY_F1 + key - KEY_1)
                 : key == KEY_MINUS           ? KEY_F11
                 : key == KEY_EQUALS          ? KEY_F12
                                              : KEY_NONE;
    *event->text = '\0';
}

static void put_utf8(int character, char *text) {
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text[0] = (char)(more ? (0xff80 >> more & 0xff) | character >> 6 * more : character);
    for (int i = 1; i <= more; i++) text[i] = (char)(0x80 | (character >> 6 * (more - i) & 0x3f));
}

static Key special_key(const Sequence *sequence) {
    static const char finals[] = "ABCDHFPQRS";
    static const Key by_final[] = {KEY_UP,  KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_HOME,
                                   KEY_END, KEY_F1,   KEY_F2,    KEY_F3,   KEY_F4};
    static const Key by_number[25] = {[1] = KEY_HOME, KEY_INSERT, KEY_DELETE, KEY_END,        KEY_PAGE_UP,
                                      KEY_PAGE_DOWN,  KEY_HOME,   KEY_END,    [11] = KEY_F1,  KEY_F2,
                                      KEY_F3,         KEY_F4,     KEY_F5,     [17] = KEY_F6,  KEY_F7,
                                      KEY_F8,         KEY_F9,     KEY_F10,    [23] = KEY_F11, KEY_F12};
    enum { PAD_1 = 57400, LEFT_SHIFT = 57441, RIGHT_SHIFT = 57447 };
    int number = sequence->values[0][0];
    const char *found = strchr(finals, sequence->final);
    if (found) return by_final[found - finals];
    if (sequence->final == '~') return number < 25 ? by_number[number] : KEY_NONE;
    if (number >= PAD_1 && number < PAD_1 + 9) return (Key)(KEY_PAD_1 + number - PAD_1);
    return number == LEFT_SHIFT ? KEY_LEFT_SHIFT : number == RIGHT_SHIFT ? KEY_RIGHT_SHIFT : KEY_NONE;
}

static void read_key(const Sequence *sequence, Report *report) {
    const int *codes = sequence->values[0];
    int modifiers = sequence->values[1][0] > 0 ? sequence->values[1][0] - 1 : 0,
        phase = sequence->values[1][1], typed = sequence->values[2][0];
    Event *event = &report->event;
    *event = (Event){.kind = phase == 3 ? EVENT_KEY_UP : EVENT_KEY_DOWN,
                     .key = special_key(sequence),
                     .shift = modifiers & SHIFT};
    if (sequence->final == 'u') find_key(codes[2] ? codes[2] : codes[0], event);
    if (typed >= ' ' && typed < 0x110000) put_utf8(typed, event->text);
    if (modifiers & ALT && phase != 3) heed_alt(event);
    report->kind = phase == 2 ? REPORT_REPEAT : phase || sequence->final == 'u' ? REPORT_KEY : REPORT_STROKE;
    if (modifiers & CTRL && phase != 3) *report = (Report){REPORT_CONTROL, .numbers = {codes[0]}};
}

static void read_mouse(const Sequence *sequence, Report *report) {
    enum { WITH_SHIFT = 4, MOVED = 32, WHEEL = 64, NO_BUTTON = 3 };
    int code = sequence->values[0][0], button = code & 3;
    Event event = {.shift = code & WITH_SHIFT, .x = sequence->values[1][0], .y = sequence->values[2][0]};
    if (code >= 2 * WHEEL || (code & WHEEL && button > 1)) return;
    if (code & WHEEL) {
        event.kind = EVENT_WHEEL;
        event.dy = button ? -1 : 1;
    } else {
        event.button = button == NO_BUTTON ? BUTTON_NONE : (Button)(BUTTON_LEFT + button);
        event.kind = code & MOVED             ? (event.button ? EVENT_MOTION : EVENT_HOVER)
                     : sequence->final == 'm' ? EVENT_RELEASE
                                              : EVENT_PRESS;
    }
    *report = (Report){REPORT_EVENT, .event = event};
}

static void interpret(const Sequence *sequence, Report *report) {
    const int(*values)[3] = sequence->values;
    if (sequence->prefix == '<') {
        read_mouse(sequence, report);
    } else if (sequence->prefix == '?' && sequence->final == 'c') {
        report->kind = REPORT_ATTRIBUTES;
        for (int i = 1; i < MOST_PARAMETERS; i++) report->numbers[0] |= values[i][0] == 4;
    } else if (sequence->prefix) {
        if (sequence->final == 'y' && values[0][0] == 1016 && (values[1][0] == 1 || values[1][0] == 2))
            report->kind = REPORT_PIXEL_MOUSE;
    } else if (sequence->final == 'n') {
        report->kind = REPORT_READY;
    } else if (sequence->final == 't' && values[0][0] == 6) {
        *report = (Report){REPORT_CELL_SIZE, .numbers = {values[2][0], values[1][0]}};
    } else if (sequence->final == 'O') {
        *report = (Report){REPORT_EVENT, .event.kind = EVENT_FOCUS_LOST};
    } else if (strchr("ABCDHFPQRS~u", sequence->final)) {
        read_key(sequence, report);
    }
}

static size_t parse_sequence(const char *bytes, size_t size, Report *report) {
    Sequence sequence = {0};
    for (size_t at = 2, parameter = 0, part = 0; at < size; at++) {
        char byte = bytes[at];
        if (byte >= '@' && byte <= '~') {
            sequence.final = byte;
            interpret(&sequence, report);
            return at + 1;
        }
        if (byte >= '<' && byte <= '?') sequence.prefix = byte;
        if (byte == ';') parameter++, part = 0;
        if (byte == ':') part++;
        if (byte >= '0' && byte <= '9' && parameter < MOST_PARAMETERS && part < 3 &&
            sequence.values[parameter][part] < 1 << 21)
            sequence.values[parameter][part] = 10 * sequence.values[parameter][part] + byte - '0';
    }
    return 0;
}

// kitty's answer about pictures, or the terminal's name.
static size_t parse_string(const char *bytes, size_t size, Report *report) {
    const char *end = memmem(bytes + 2, size - 2, "\x1b\\", 2);
    if (!end) return 0;
    size_t length = (size_t)(end - bytes);
    if (bytes[1] == '_' && memmem(bytes, length, ";OK", 3)) report->kind = REPORT_KITTY_PICTURES;
    if (bytes[1] == 'P' && (memmem(bytes, length, "iTerm2", 6) || memmem(bytes, length, "WezTerm", 7)))
        report->kind = REPORT_ITERM_PICTURES;
    return length + 2;
}

static size_t parse_character(const char *bytes, size_t size, Report *report) {
    uint8_t first = (uint8_t)*bytes;
    size_t length = (size_t)1 + (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    if (length > size) return 0;
    *report = (Report){REPORT_STROKE, .event.kind = EVENT_KEY_DOWN};
    find_key(first, &report->event);
    if (first >= ' ' && first != 0x7f) memcpy(report->event.text, bytes, length);
    return length;
}

size_t report_parse(const char *bytes, size_t size, bool is_all, Report *report) {
    *report = (Report){0};
    if (size == 0) return 0;
    size_t length = 0;
    if (*bytes != ESCAPE || (size == 1 ? is_all : bytes[1] == ESCAPE)) {
        length = parse_character(bytes, size, report);
    } else if (size > 1 && (bytes[1] == '[' || bytes[1] == 'O')) {
        length = parse_sequence(bytes, size, report);
    } else if (size > 1 && (bytes[1] == '_' || bytes[1] == 'P')) {
        length = parse_string(bytes, size, report);
    } else if (size > 1) {
        length = parse_character(bytes + 1, size - 1, report);
        length += length > 0;
        heed_alt(&report->event);
    }
    return length == 0 && is_all ? size : length;
}
