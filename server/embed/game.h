/* A game, as its two openers share it. Nothing here names the server, so that a shipping build
 * links without one. */
#ifndef LL_SERVER_EMBED_GAME_H
#define LL_SERVER_EMBED_GAME_H

#include "livelink/game.h"
#include "server/modules/modules.h"
#include "server/project.h"

/* What owns the link, and so carries out the game's calls. */
typedef struct ll_driver {
    ll_link *(*link)(const void *self);
    uint64_t (*generation)(const void *self);
    uint32_t (*tick)(void *self);
    bool (*input)(void *self, const char *key, bool down, ll_error *error);
    void (*poll)(void *self); /* May be NULL. */
    void (*close)(void *self);
} ll_driver;

struct ll_game {
    ll_project project;
    LL_VEC(ll_module_fn *) modules;
    ll_modules *module_files;
    ll_link_desc link;
    ll_report_fn *report, *notify;
    void *context;

    const ll_driver *driver; /* NULL until it is open. */
    void *self;
    ll_link *own; /* With no server. */
    bool waits_for_sections;
    const char *url;
    bool busy; /* In a tick or a poll. */
};

/* Checks and copies the desc, and finds the project. */
ll_game *ll__game_begin(const ll_game_desc *desc, ll_error *error);
/* Reports the open scene's problems, or else `problems`, the first error of which goes to *error.
 * Frees `problems`. Returns the game if it has a driver, and otherwise frees that too. */
ll_game *ll__game_finish(ll_game *game, ll_diagnostics *problems, ll_error *error);
/* Fails if a desc sets a field that this release does not know. */
bool ll__check_reserved(const uint64_t *words, size_t count, const char *name, ll_error *error);

#endif
