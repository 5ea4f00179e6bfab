// The way from a picture to the screen.
#pragma once

#include "frontends/window/sdl.h"
#include "render/renderer.h"

typedef struct {
    const Sdl *sdl;
    SDL_Window *window;
    SDL_Renderer *renderer; // NULL where pictures go straight into the window's own surface
    SDL_Texture *texture;
    SDL_Point texture_size;
    bool has_vsync; // presenting waits for the display
} Presenter;

// Call this before the window is made.
void presenter_choose_driver(const Sdl *sdl);
// A failure leaves its reason with SDL.
bool presenter_init(Presenter *presenter, const Sdl *sdl, SDL_Window *window);
void presenter_release(Presenter *presenter);

// In pixels, within the limits of a picture.
SDL_Point presenter_size(const Presenter *presenter);
bool presenter_lock(Presenter *presenter, Picture *picture, Error *error);
void presenter_present(Presenter *presenter);
