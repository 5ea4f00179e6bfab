#include "frontends/window/presenter.h"

#include <string.h>

// X11 takes a picture from shared memory in under a millisecond, GPU or not. Left to itself SDL would go
// through OpenGL, which without a GPU is llvmpipe and costs more than drawing the frame. Setting
// SDL_RENDER_DRIVER in the environment overrides this. Other systems have no such path.
void presenter_choose_driver(const Sdl *sdl) {
    if (strcmp(sdl->SDL_GetCurrentVideoDriver(), "x11") != 0) return;
    sdl->SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    sdl->SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
}

bool presenter_init(Presenter *presenter, const Sdl *sdl, SDL_Window *window) {
    // The software renderer would only imitate vsync, by sleeping whole milliseconds.
    const char *driver = sdl->SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    bool software = driver && strcmp(driver, "software") == 0;
    *presenter = (Presenter){.sdl = sdl, .window = window, .has_vsync = !software};
    // All that it does is copy a texture to the surface, so it is needed only to convert the pixels.
    if (software && sdl->SDL_GetWindowPixelFormat(window) == SDL_PIXELFORMAT_XRGB8888) return true;
    presenter->renderer = sdl->SDL_CreateRenderer(window, -1, software ? 0 : SDL_RENDERER_PRESENTVSYNC);
    return presenter->renderer;
}

void presenter_release(Presenter *presenter) {
    const Sdl *sdl = presenter->sdl;
    if (presenter->texture) sdl->SDL_DestroyTexture(presenter->texture);
    if (presenter->renderer) sdl->SDL_DestroyRenderer(presenter->renderer);
}

static SDL_Point within_limits(int width, int height) {
    return (SDL_Point){(int)clamp(width, 1, PICTURE_MAX_SIDE), (int)clamp(height, 1, PICTURE_MAX_SIDE)};
}

SDL_Point presenter_size(const Presenter *presenter) {
    const Sdl *sdl = presenter->sdl;
    int width = 1, height = 1;
    if (presenter->renderer)
        sdl->SDL_GetRendererOutputSize(presenter->renderer, &width, &height);
    else
        sdl->SDL_GetWindowSize(presenter->window, &width, &height);
    return within_limits(width, height);
}

static Picture lent_picture(SDL_Point size, void *pixels, int pitch_bytes) {
    return (Picture){
        .width = size.x, .height = size.y, .pixels = pixels, .pitch = pitch_bytes / sizeof(Pixel)};
}

static bool lock_surface(const Presenter *presenter, Picture *picture) {
    const SDL_Surface *surface = presenter->sdl->SDL_GetWindowSurface(presenter->window);
    if (surface)
        *picture = lent_picture(within_limits(surface->w, surface->h), surface->pixels, surface->pitch);
    return surface;
}

static bool lock_texture(Presenter *presenter, SDL_Point size, Picture *picture) {
    const Sdl *sdl = presenter->sdl;
    if (!presenter->texture || presenter->texture_size.x != size.x || presenter->texture_size.y != size.y) {
        if (presenter->texture) sdl->SDL_DestroyTexture(presenter->texture);
        presenter->texture = sdl->SDL_CreateTexture(presenter->renderer, SDL_PIXELFORMAT_XRGB8888,
                                                    SDL_TEXTUREACCESS_STREAMING, size.x, size.y);
        presenter->texture_size = size;
    }
    void *pixels;
    int pitch;
    if (!presenter->texture || sdl->SDL_LockTexture(presenter->texture, NULL, &pixels, &pitch) != 0)
        return false;
    *picture = lent_picture(size, pixels, pitch);
    return true;
}

bool presenter_lock(Presenter *presenter, Picture *picture, Error *error) {
    SDL_Point size = presenter_size(presenter);
    return (presenter->renderer ? lock_texture(presenter, size, picture)
                                : lock_surface(presenter, picture)) ||
           error_set(error, "cannot show a picture of %d x %d: %s", size.x, size.y,
                     presenter->sdl->SDL_GetError());
}

void presenter_present(Presenter *presenter) {
    const Sdl *sdl = presenter->sdl;
    if (!presenter->renderer) {
        sdl->SDL_UpdateWindowSurface(presenter->window);
        return;
    }
    sdl->SDL_UnlockTexture(presenter->texture);
    sdl->SDL_RenderCopy(presenter->renderer, presenter->texture, NULL, NULL);
    sdl->SDL_RenderPresent(presenter->renderer);
}
