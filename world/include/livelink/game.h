/* A scene and its live world, inside a program that keeps its own loop.
 *
 * Games share nothing, so each may have its own thread; one game is for one thread at a time. The
 * library prints nothing, handles no signals, and reports bad input instead of ending the process.
 */
#ifndef LIVELINK_GAME_H
#define LIVELINK_GAME_H

#include "livelink/module.h"

LL_API_BEGIN

typedef struct ll_game ll_game;

/* Hears one line of text, which lasts for the call. It must not call into the game. */
typedef void ll_report_fn(void *context, const char *line);

typedef struct ll_game_desc {
    const char *scene; /* From the working directory: a scene, or what `livelink bake` made. */
    const char *root;  /* No file outside this folder is touched. NULL: the scene's folder. */
    ll_module_fn *const *modules; /* Besides the built-in features; NULL, or ended by NULL. */
    uint32_t threads;             /* For parallel systems, the caller's included. 0: one. */
    uint64_t seed;
    /* Hears each of the scene's problems while it opens, as "FILE:LINE:COLUMN: message"; and later,
     * with no server, why a section does not load. */
    ll_report_fn *report;
    void *context;
    /* Shared libraries that have an LL_MODULE, from the working directory; NULL, or ended by NULL.
     * With a server, each reloads when it is rebuilt. They must be able to find the ll_ functions:
     * link the program with the shared library. */
    const char *const *module_files;
    /* A tick waits for the sections that are wanted to be read, so every run is the same. It has
     * no effect with a server. */
    bool waits_for_sections;
    /* Hears how a long import or bake is getting on, about once a second. It gets `context`. */
    ll_report_fn *progress;
    LL_RESERVED(13);
} ll_game_desc;

/* Loads and converts the scene; the desc is copied. An object that fails to convert is reported,
 * and the rest still run. On failure returns NULL; if the scene is at fault, *error is the first of
 * the errors that were reported, and only then does it name a file. */
ll_game *ll_game_open(const ll_game_desc *desc, ll_error *error);
/* Stops its server too, if it has one. Takes NULL. Not from inside a walk or a system. */
void ll_game_close(ll_game *game);

/* --- Each frame ---
 * Inside a walk or a system, ticking and polling do nothing. */

/* One fixed step, of 1 / LL_TICKS_PER_SECOND seconds. Returns how many steps the world took: 1,
 * unless an editor has paused or stopped the game, or changed its speed. */
uint32_t ll_game_tick(ll_game *game);
/* Presses or releases a key, such as "Space" or "KeyW", from the next tick. */
bool ll_game_input(ll_game *game, const char *key, bool down, ll_error *error);
/* Walks the entities that match, as ll_query_each does. False if the desc names an unknown type. */
bool ll_game_each(ll_game *game, const ll_query_desc *desc, ll_view_fn *visit, void *context,
                  ll_error *error);
/* Lets the server do what is waiting, without blocking. With no server it does nothing. */
void ll_game_poll(ll_game *game);

/* --- The world --- */

/* With a server, a poll or a tick may replace it, as when an editor opens another scene. */
ll_world *ll_game_world(const ll_game *game);
/* From 1; rises when the world is replaced. Its handles, type numbers and observers are then void,
 * and its queries are good only for destroying. */
uint64_t ll_game_generation(const ll_game *game);

/* The inspector's address, such as "http://127.0.0.1:7420/"; NULL with no server. */
const char *ll_game_url(const ll_game *game);

LL_API_END

#endif
