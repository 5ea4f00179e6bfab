// Three parties meet under one mutex: the viewer, the server's threads, and a sender that encodes the newest
// picture whenever the link has room. So a slow link drops pictures, and never holds up the viewer.
#include "frontends/browser/browser.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/thread.h"
#include "frontends/browser/link.h"
#include "frontends/browser/messages.h"
#include "frontends/browser/server.h"
#include "images/encode.h"
#include "settings/settings.h"
#include "viewport/report.h"

#include <jansson.h>
#include <pthread.h>
#include <pwd.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// A picture that has stood for a while is sent again without loss, in bands, so that input need not wait for
// all.
static const double rest_seconds = 0.2;
enum { BAND_PIXELS = 1 << 16, MOST_EVENTS = 1024 };

typedef struct {
    Picture picture;
    size_t capacity;
} Buffer;

typedef struct {
    Server *server;
    Thread *sender;
    Buffer painted, sent; // the viewer's, and the sender's

    pthread_mutex_t mutex; // over all that follows
    pthread_cond_t changed;
    bool is_closing, is_connected, has_newest;
    Buffer newest;
    Display display;
    Event events[MOST_EVENTS];
    size_t first_event, event_count;
    Link link;
    int lossless_rows; // of `sent`; -1 if the page has none of it
    double sent_at;
    json_t *state, *news; // what the viewer last asked for, and what the page has yet to hear
} Browser;

static void await_change(Browser *browser, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + (long long)(clamp(seconds, 0, 3600) * 1e9);
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&browser->changed, &browser->mutex, &until);
}

static void announce_change(Browser *browser) {
    pthread_cond_broadcast(&browser->changed);
    pthread_mutex_unlock(&browser->mutex);
}

static bool queue_event(Browser *browser, Event event) {
    if (browser->event_count == MOST_EVENTS) return false;
    browser->events[(browser->first_event + browser->event_count++) % MOST_EVENTS] = event;
    return true;
}

static void change_page(void *self, bool is_connected) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    // No key stays held. The first page is spared this, which would release the mouse in a built-in scene.
    if (browser->event_count > MOST_EVENTS - 2) browser->event_count = 0;
    if (browser->is_connected) queue_event(browser, (Event){.kind = EVENT_FOCUS_LOST});
    browser->is_connected = is_connected;
    browser->display.hidden = true; // until it tells its size
    browser->has_newest = false;
    browser->link = link_create();
    browser->lossless_rows = -1;
    json_object_update(browser->news, browser->state);
    announce_change(browser);
}

static bool hear(void *self, const char *bytes, size_t size) {
    Browser *browser = self;
    Event event;
    MessageKind kind = message_parse(bytes, size, &event);
    pthread_mutex_lock(&browser->mutex);
    if (kind == MESSAGE_SHOWN) link_note_shown(&browser->link, clock_seconds());
    if (kind == MESSAGE_SIZE) {
        browser->display =
            (Display){(int)event.x, (int)event.y, event.dx, browser->display.frame_seconds, false, NULL};
        event = (Event){.kind = EVENT_EXPOSED};
    }
    bool ok = kind == MESSAGE_SHOWN || (kind != MESSAGE_MALFORMED && queue_event(browser, event));
    announce_change(browser);
    return ok;
}

// A binary message is a file after three 16-bit numbers: the picture's width and height, and the row at which
// this part of it goes. All are 0 for a file to download.
static void send_file(Browser *browser, const uint16_t header[3], const uint8_t *bytes, size_t size) {
    uint8_t *message = memory_array(size + 6, 1);
    if (!message) return;
    memcpy(message, header, 6);
    memcpy(message + 6, bytes, size);
    server_send(browser->server, false, message, size + 6);
    free(message);
}

// These two let go of the mutex while they work.
static void send_news(Browser *browser) {
    json_t *news = json_deep_copy(browser->news);
    json_object_clear(browser->news);
    pthread_mutex_unlock(&browser->mutex);
    char *text = json_dumps(news, JSON_COMPACT);
    if (text) server_send(browser->server, true, text, strlen(text));
    const char *saved = json_string_value(json_object_get(news, "saved"));
    File file;
    if (saved && file_open_regular(&file, saved, (FileDef){0}, &(Error){""})) {
        send_file(browser, (uint16_t[3]){0}, file.bytes, file.size);
        file_close(&file);
    }
    free(text);
    json_decref(news);
    pthread_mutex_lock(&browser->mutex);
}

static void send_rows(Browser *browser, int top, int count, ImageFormat format) {
    const Picture *picture = &browser->sent.picture;
    int quality = (int)browser->link.quality;
    browser->lossless_rows = format == IMAGE_PNG ? top + count : 0;
    pthread_mutex_unlock(&browser->mutex);
    Encoded file =
        image_encode(&(PngDef){picture_row(picture, top), picture->width, count, 0, NULL}, format, quality);
    pthread_mutex_lock(&browser->mutex);
    if (!file.bytes) return;
    link_note_sent(&browser->link, format == IMAGE_JPEG ? file.size : 0, clock_seconds());
    pthread_mutex_unlock(&browser->mutex);
    send_file(browser, (uint16_t[]){(uint16_t)picture->width, (uint16_t)picture->height, (uint16_t)top},
              file.bytes, file.size);
    free(file.bytes);
    pthread_mutex_lock(&browser->mutex);
}

static void swap(Buffer *a, Buffer *b) {
    Buffer moved = *a;
    *a = *b;
    *b = moved;
}

static void send_newest(Browser *browser) {
    const Picture *old = &browser->sent.picture, *new = &browser->newest.picture;
    browser->has_newest = false;
    if (browser->lossless_rows >= 0 && old->width == new->width &&
        old->height ==
            new->height &&memcmp(old->pixels, new->pixels,
                                 sizeof(Pixel) * (size_t) new->width *(size_t) new->height) == 0)
        return;
    swap(&browser->sent, &browser->newest);
    browser->sent_at = clock_seconds();
    send_rows(browser, 0, old->height, IMAGE_JPEG);
}

static void run_sender(void *self) {
    Browser *browser = self;
    const Picture *sent = &browser->sent.picture;
    pthread_mutex_lock(&browser->mutex);
    while (!browser->is_closing) {
        bool has_room = browser->is_connected && browser->link.in_flight < LINK_WINDOW;
        bool is_lossy = has_room && browser->lossless_rows >= 0 && browser->lossless_rows < sent->height;
        double until_rest = browser->sent_at + rest_seconds - clock_seconds();
        if (browser->is_connected && json_object_size(browser->news) > 0)
            send_news(browser);
        else if (has_room && browser->has_newest)
            send_newest(browser);
        else if (is_lossy && until_rest <= 0 && browser->link.in_flight == 0)
            send_rows(browser, browser->lossless_rows,
                      int_min(BAND_PIXELS / sent->width + 1, sent->height - browser->lossless_rows),
                      IMAGE_PNG);
        else
            await_change(browser, is_lossy && until_rest > 0 ? until_rest : 3600);
    }
    pthread_mutex_unlock(&browser->mutex);
}

static void browser_close(void *self) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    browser->is_closing = true;
    announce_change(browser);
    thread_join(browser->sender);
    server_stop(browser->server);
    json_decref(browser->state);
    json_decref(browser->news);
    free(browser->painted.picture.pixels);
    free(browser->newest.picture.pixels);
    free(browser->sent.picture.pixels);
    pthread_cond_destroy(&browser->changed);
    pthread_mutex_destroy(&browser->mutex);
    free(browser);
}

static void print_address(const Server *server) {
    char host[256] = "HOST";
    gethostname(host, sizeof host - 1);
    const struct passwd *user = getpwuid(getuid());
    int port = server_port(server);
    printf("http://127.0.0.1:%d/?token=%s\nssh -N -L %d:127.0.0.1:%d %s%s%s\n", port, server_token(server),
           port, port, user ? user->pw_name : "", user ? "@" : "", host);
    fflush(stdout);
}

static void *browser_open(const Settings *settings, Error *error) {
    Browser *browser = memory_zeroed(1, sizeof *browser);
    if (!browser) {
        error_out_of_memory(error);
        return NULL;
    }
    pthread_mutex_init(&browser->mutex, NULL);
    pthread_cond_init(&browser->changed, NULL);
    browser->display = (Display){settings->resolution[0], settings->resolution[1], 1, 1.0 / 31, false, NULL};
    browser->state = json_object();
    browser->news = json_object();
    browser->server = server_start(settings->port, settings->serve_host,
                                   (ServerListener){change_page, hear, browser}, error);
    browser->sender = browser->server ? thread_start(run_sender, browser) : NULL;
    if (browser->sender) {
        print_address(browser->server);
        return browser;
    }
    if (browser->server) error_set(error, "the system has no thread to give");
    browser_close(browser);
    return NULL;
}

static Display browser_display(void *self) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    static const KeyLayout layout = {.lacks_ctrl = true};
    Display display = browser->display;
    display.layout = &layout;
    pthread_mutex_unlock(&browser->mutex);
    return display;
}

static bool browser_poll(void *self, Event *event) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    bool has_one = browser->event_count > 0;
    if (has_one) {
        *event = browser->events[browser->first_event++ % MOST_EVENTS];
        browser->event_count--;
    }
    pthread_mutex_unlock(&browser->mutex);
    return has_one;
}

static void browser_wait(void *self, double seconds) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    if (browser->event_count == 0) await_change(browser, seconds);
    pthread_mutex_unlock(&browser->mutex);
}

static bool browser_lock(void *self, Picture *picture, Error *error) {
    Buffer *painted = &((Browser *)self)->painted;
    Display display = browser_display(self);
    if (!ARRAY_RESERVE(painted->picture.pixels, painted->capacity,
                       (size_t)display.width * (size_t)display.height))
        return error_out_of_memory(error);
    painted->picture.width = display.width;
    painted->picture.height = display.height;
    *picture = painted->picture;
    return true;
}

static void browser_present(void *self) {
    Browser *browser = self;
    pthread_mutex_lock(&browser->mutex);
    swap(&browser->painted, &browser->newest);
    browser->has_newest = !browser->display.hidden;
    announce_change(browser);
}

static void browser_follow(void *self, const Requests *requests) {
    Browser *browser = self;
    json_t *state = json_pack("{so sb sb}", "title", report_text(requests->title), "captured",
                              requests->captured, "wantsText", requests->wants_text);
    if (requests->copied) {
        puts(requests->copied);
        fflush(stdout);
    }
    pthread_mutex_lock(&browser->mutex);
    if (!json_equal(state, browser->state)) {
        json_object_update(browser->state, state);
        json_object_update(browser->news, state);
    }
    json_decref(state);
    if (requests->copied) json_object_set_new(browser->news, "copied", report_text(requests->copied));
    if (requests->saved) json_object_set_new(browser->news, "saved", report_text(requests->saved));
    if (requests->toggle_full_screen) json_object_set_new(browser->news, "fullScreen", json_true());
    if (json_object_size(browser->news) > 0) pthread_cond_broadcast(&browser->changed);
    pthread_mutex_unlock(&browser->mutex);
}

const Frontend browser_frontend = {.open = browser_open,
                                   .close = browser_close,
                                   .display = browser_display,
                                   .poll = browser_poll,
                                   .wait = browser_wait,
                                   .lock = browser_lock,
                                   .present = browser_present,
                                   .follow = browser_follow};
