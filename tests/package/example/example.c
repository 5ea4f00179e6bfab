// Draws the model that is named into a PAM picture on standard output.
#include <stdio.h>
#include <swoop.h>

enum { WIDTH = 640, HEIGHT = 480 };

int main(int argc, char **argv) {
    static uint8_t rgba[HEIGHT * WIDTH * 4];
    swoop_context *swoop = argc == 2 ? swoop_create(0) : NULL;
    if (!swoop) return 2;

    bool ok = swoop_open_file(swoop, argv[1]) && swoop_set(swoop, "background-color", "#ffffff") &&
              swoop_render(swoop, WIDTH, HEIGHT, rgba, 0, NULL);
    if (!ok) fprintf(stderr, "%s\n", swoop_error(swoop));
    swoop_destroy(swoop);
    if (!ok) return 1;

    printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH, HEIGHT);
    return fwrite(rgba, sizeof rgba, 1, stdout) == 1 ? 0 : 1;
}
