// SDL is loaded when a window opens: with the fifty libraries that it brings, it takes longer to start than
// the rest of the program.
#pragma once

#include "base/shared_library.h"

#include <SDL.h>

// clang-format off
#define SDL_FUNCTIONS(X) \
    X(SDL_InitSubSystem) X(SDL_QuitSubSystem) X(SDL_Quit) X(SDL_GetError) X(SDL_SetHint) X(SDL_GetHint) \
    X(SDL_free) X(SDL_GetCurrentVideoDriver) X(SDL_GetDisplayUsableBounds) X(SDL_GetDisplayDPI) \
    X(SDL_GetCurrentDisplayMode) X(SDL_SetClipboardText) \
    X(SDL_CreateWindow) X(SDL_DestroyWindow) X(SDL_GetWindowSize) X(SDL_GetWindowDisplayIndex) \
    X(SDL_GetWindowFlags) X(SDL_GetWindowTitle) X(SDL_SetWindowTitle) X(SDL_SetWindowFullscreen) \
    X(SDL_GetWindowPixelFormat) X(SDL_GetWindowSurface) X(SDL_UpdateWindowSurface) \
    X(SDL_CreateRenderer) X(SDL_DestroyRenderer) X(SDL_GetRendererOutputSize) X(SDL_RenderCopy) \
    X(SDL_RenderPresent) X(SDL_CreateTexture) X(SDL_DestroyTexture) X(SDL_LockTexture) X(SDL_UnlockTexture) \
    X(SDL_PollEvent) X(SDL_WaitEventTimeout) X(SDL_StartTextInput) X(SDL_StopTextInput) X(SDL_SetRelativeMouseMode) \
    X(SDL_GetKeyFromScancode) X(SDL_GetKeyName) \
    X(SDL_NumJoysticks) X(SDL_JoystickEventState) X(SDL_JoystickUpdate) X(SDL_JoystickOpen) \
    X(SDL_JoystickClose) X(SDL_JoystickGetAttached) X(SDL_JoystickFromInstanceID) \
    X(SDL_JoystickGetDeviceInstanceID) X(SDL_JoystickGetAxis) X(SDL_JoystickNumHats) X(SDL_JoystickGetHat) \
    X(SDL_IsGameController) X(SDL_GameControllerEventState) X(SDL_GameControllerOpen) \
    X(SDL_GameControllerClose) X(SDL_GameControllerGetJoystick) X(SDL_GameControllerGetAxis) \
    X(SDL_GameControllerGetButton)
// clang-format on

typedef struct {
    SDL_FUNCTIONS(SHARED_POINTER)
} Sdl;

static inline bool sdl_load(Sdl *sdl, Error *error) {
    return shared_library_load(SWOOP_SDL2_SONAME, SDL_FUNCTIONS(SHARED_NAME), sdl, error) ||
           error_prefix(error, "cannot open a window");
}
