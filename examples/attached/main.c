/* coins [--export] [URL]
 *
 * Plays level.txt, with the arrow keys or WASD. While the server at URL runs, its scene takes the
 * level's place. With --export it writes that scene to level.txt instead of playing. */
#include <SDL2/SDL.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "editing.h"

#define LEVEL_PATH "level.txt"

enum { WIDTH = 880, HEIGHT = 560, PIXELS_PER_METRE = 40, FRAME_MS = 16, EXPORT_MS_MAX = 10000 };

static Uint8 shade(float linear) {
    return (Uint8)(255 * powf(fminf(fmaxf(linear, 0), 1), 1 / 2.2f));
}

static void draw(SDL_Renderer *renderer, const game *game) {
    SDL_SetRenderDrawColor(renderer, 22, 25, 33, 255);
    SDL_RenderClear(renderer);
    for (const thing *it = game->things; it < game->things + game->count; it++) {
        bool blinking = it->kind == PLAYER && fmodf(game->hurt, 0.2f) > 0.1f;
        if (it->off || it->taken || blinking) continue;
        SDL_FRect box = {WIDTH / 2.0f + (it->x + it->offset - it->width / 2) * PIXELS_PER_METRE,
                         HEIGHT / 2.0f + (it->z - it->depth / 2) * PIXELS_PER_METRE,
                         it->width * PIXELS_PER_METRE, it->depth * PIXELS_PER_METRE};
        SDL_SetRenderDrawColor(renderer, shade(it->red), shade(it->green), shade(it->blue), 255);
        SDL_RenderFillRectF(renderer, &box);
    }
    SDL_RenderPresent(renderer);
}

static float held(SDL_Scancode arrow, SDL_Scancode letter) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[arrow] || keys[letter] ? 1 : 0;
}

static void step(game *game, float seconds) {
    float right =
        held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A);
    float down = held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W);
    float length = fmaxf(hypotf(right, down), 1);
    game_step(game, right / length, down / length, seconds);
}

static bool quit_asked(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT) return true;
    return SDL_GetKeyboardState(NULL)[SDL_SCANCODE_ESCAPE];
}

static void show_score(SDL_Window *window, const game *game) {
    char title[64];
    snprintf(title, sizeof title, "Coins: round %d, score %d", game->round + 1, game->score);
    if (strcmp(title, SDL_GetWindowTitle(window)) != 0) SDL_SetWindowTitle(window, title);
}

static bool play(game *game, ll_client *client) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "coins: %s\n", SDL_GetError());
        return false;
    }
    while (!quit_asked()) {
        Uint32 started = SDL_GetTicks();
        ll_client_poll(client);
        step(game, FRAME_MS / 1000.0f);
        draw(renderer, game);
        show_score(window, game);
        Uint32 taken = SDL_GetTicks() - started;
        if (taken < FRAME_MS) SDL_Delay(FRAME_MS - taken);
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return true;
}

static bool export_level(const game *game, ll_client *client) {
    for (int waited = 0; waited < EXPORT_MS_MAX && !ll_client_is_live(client); waited++) {
        ll_client_poll(client);
        SDL_Delay(1);
    }
    if (ll_client_is_live(client) && game_save(game, LEVEL_PATH)) return true;
    fputs("coins: " LEVEL_PATH " was not written\n", stderr);
    return false;
}

int main(int count, char **arguments) {
    static game game;
    bool exporting = count > 1 && strcmp(arguments[1], "--export") == 0;
    const char *url = count > 1 + exporting ? arguments[1 + exporting] : NULL;
    if (!exporting && !game_load(&game, LEVEL_PATH)) {
        fputs("coins: cannot read " LEVEL_PATH "\n", stderr);
        return 1;
    }
    ll_client *client = editing_attach(&game, url);
    bool done = exporting ? export_level(&game, client) : play(&game, client);
    ll_client_detach(client);
    return done ? 0 : 1;
}
