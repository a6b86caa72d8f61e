/* A game with its own loop and its own renderer, which draws a pond from above in the terminal.
 *
 * Usage: game [SCENE [PORT [FRAMES]]] */
#define _POSIX_C_SOURCE 200809L

#include <livelink/server.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { COLUMNS = 41, ROWS = 9, HALF_WIDTH_METRES = 10 };

/* --- The rules: one component, and one system --- */

typedef struct swim {
    float speed;
} swim;

static void swim_along(const ll_tick *tick, ll_view *view) {
    const swim *swims = ll_view_read(view, 0);
    ll_vec3 *positions = ll_view_write(view, 1);
    for (uint32_t i = 0; i < ll_view_count(view); i++) {
        positions[i].x += swims[i].speed * tick->dt;
        if (positions[i].x > HALF_WIDTH_METRES) positions[i].x = -HALF_WIDTH_METRES;
        if (positions[i].x < -HALF_WIDTH_METRES) positions[i].x = HALF_WIDTH_METRES;
    }
}

static void pond_module(ll_module *module) {
    static const ll_field_desc fields[] = {{LL_FIELD(swim, speed, LL_F32), .initial = "1"}, {0}};
    ll_module_add_type(module,
                       &(ll_type_desc){.name = "Swim", .size = sizeof(swim), .fields = fields});
    ll_module_add_system(module, &(ll_system_desc){.name = "Swim",
                                                   .query.all = {"Swim", "Translation"},
                                                   .each = swim_along});
}

/* --- The renderer --- */

typedef struct picture {
    const ll_world *world;
    char cells[ROWS][COLUMNS];
} picture;

static void plot(ll_view *view, void *context) {
    picture *picture = context;
    const ll_mat4 *matrices = ll_view_read(view, 0);
    for (uint32_t i = 0; i < ll_view_count(view); i++) {
        /* The scene declares Glyph, so there is no struct for it here. */
        const ll_string *const *text =
            ll_entity_field(picture->world, ll_view_entities(view)[i], "Glyph", "text", LL_STRING);
        char glyph = text ? ll_string_text(*text)[0] : 'o';
        float column = matrices[i].m[12] * 2 + COLUMNS / 2.0f;
        float row = matrices[i].m[14] + ROWS / 2.0f;
        if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS)
            picture->cells[(int)row][(int)column] = glyph > ' ' && glyph <= '~' ? glyph : '?';
    }
}

static void draw(ll_game *game) {
    picture picture = {.world = ll_game_world(game)};
    memset(picture.cells, '.', sizeof picture.cells);
    ll_game_each(game, &(ll_query_desc){.all = {"LocalToWorld", "RenderMesh"}}, plot, &picture,
                 NULL);
    for (int row = 0; row < ROWS; row++)
        printf("%.*s\n", COLUMNS, picture.cells[row]);
}

/* --- The loop --- */

static volatile sig_atomic_t quit;

static void on_signal(int number) {
    quit = number;
}

static void report(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

static ll_game *open_game(const char *scene, uint16_t port, ll_error *error) {
    ll_game_desc desc = {
        .scene = scene, .modules = (ll_module_fn *[]){pond_module, NULL}, .report = report};
#ifdef SHIPPING
    (void)port;
    return ll_game_open(&desc, error);
#else
    return ll_game_serve(&desc, &(ll_server_desc){.port = port, .notify = report}, error);
#endif
}

int main(int argc, char **argv) {
    uint16_t port = argc > 2 ? (uint16_t)strtoul(argv[2], NULL, 10) : LL_PORT_DEFAULT;
    unsigned long frames = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    ll_error error;
    ll_game *game = open_game(argc > 1 ? argv[1] : "pond.scene.json", port, &error);
    if (!game) {
        fprintf(stderr, "cannot start: %s\n", error.message);
        return 1;
    }
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    if (ll_game_url(game)) fprintf(stderr, "edit at %s\n", ll_game_url(game));

    bool animated = isatty(STDOUT_FILENO); /* Otherwise only the last frame is drawn. */
    for (unsigned long frame = 0; !quit && (!frames || frame < frames); frame++) {
        ll_game_poll(game);
        ll_game_tick(game);
        if (animated) {
            draw(game);
            printf("\033[%dA", ROWS);
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / LL_TICKS_PER_SECOND}, NULL);
    }
    draw(game);
    ll_game_close(game);
    return 0;
}
