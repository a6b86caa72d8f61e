/* Attaches a game to a livelink server, so that its level can be edited as it runs.
 *
 * Add this file and livelink_client.c to the game, and link cJSON. Define LL_CLIENT_DISABLED for
 * both, and every call here does nothing and needs nothing.
 *
 *     ll_client *link = ll_client_attach(&(ll_client_desc){.name = "My game", .created = ...});
 *     while (running) {
 *         ll_client_poll(link);
 *         ...
 *     }
 *     ll_client_detach(link);
 *
 * No call waits for the network. Use a handle from one thread at a time; a NULL one does nothing.
 * A `path` leads from an entity's components to a value: "Health/hp", "Translation/value/0". */
#ifndef LIVELINK_CLIENT_H
#define LIVELINK_CLIENT_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cJSON;
typedef struct ll_client ll_client;

/* It and all that is read from it last until the callback returns. */
typedef struct ll_client_change {
    const char *guid, *name;
    /* What changed: one leaf, a whole component that came or went, or "" for the name. NULL when
     * the entity is created or destroyed. */
    const char *path;
    const struct cJSON *components; /* All of them, with this change made. */
} ll_client_change;

/* Returns NULL to accept the change. To reject it, leave the game as it was and return the reason,
 * which the inspector shows. It is offered again whenever its entity is edited. */
typedef const char *ll_client_change_fn(void *context, const ll_client_change *change);

/* Whatever is zero has its default. Strings are copied. Callbacks run inside ll_client_poll, and
 * must not poll, adopt or detach. */
typedef struct ll_client_desc {
    const char *name;  /* Shown in the inspector. */
    const char *url;   /* As the server prints it; "http://127.0.0.1:7420/" by default. */
    const char *token; /* The one for editing. By default the one in `url`, if that is a link. */
    const char *types; /* The game's component types: JSON, as the `types` of a scene file. */
    /* Hear only of entities that have one of these types. Ended by NULL; by default, all. */
    const char *const *any;
    bool include_prefabs;       /* Also hear of templates, which have the tag `Prefab`. */
    unsigned changes_per_frame; /* 256 by default. One entity's changes are never split. */

    void *context;
    ll_client_change_fn *created, *changed, *destroyed;
    /* Asks for the values of an entity that somebody is looking at, ten times a second. */
    void (*report)(void *context, ll_client *client, const char *guid);
    /* One line, when the connection's state changes or something is wrong. By default, stderr. */
    void (*log)(void *context, const char *message);
} ll_client_desc;

#ifndef LL_CLIENT_DISABLED

/* The server need not be running yet. Returns NULL, and logs why, only if `desc` is at fault or
 * there is no memory. */
ll_client *ll_client_attach(const ll_client_desc *desc);
void ll_client_detach(ll_client *client); /* Frees it. No callback runs. */
/* Call it once a frame. It connects, reconnects, and runs the callbacks. */
void ll_client_poll(ll_client *client);
/* Whether it is connected, and has been told of the whole scene. */
bool ll_client_is_live(const ll_client *client);
/* Says that the game has this entity from its own level file. It will be `created` if the scene
 * has it, to bring it up to date, and otherwise `destroyed`. Best done before the first poll. */
void ll_client_adopt(ll_client *client, const char *guid);

/* Whether the change is to `path`, to a part of it or to something that holds it. */
bool ll_client_touches(const ll_client_change *change, const char *path);
/* Stores ll_client_number in *to only if the change touches `path`, so that the game's own value
 * outlives edits to other leaves. Returns whether it did. */
bool ll_client_read(const ll_client_change *change, const char *path, float fallback, float *to);
/* Any value of the entity, changed or not. Each gives its fallback, or NULL, where there is none.
 * A bool is 0 or 1. Enums, references, assets and 64-bit integers are text. */
double ll_client_number(const ll_client_change *change, const char *path, double fallback);
const char *ll_client_text(const ll_client_change *change, const char *path, const char *fallback);
const struct cJSON *ll_client_value(const ll_client_change *change, const char *path);

/* For the `report` callback. The path need not be one that the scene has. */
void ll_client_report_number(ll_client *client, const char *path, double value);
void ll_client_report_text(ll_client *client, const char *path, const char *value);

#else

/* clang-format off */
static inline ll_client *ll_client_attach(const ll_client_desc *d) { (void)d; return 0; }
static inline void ll_client_detach(ll_client *l) { (void)l; }
static inline void ll_client_poll(ll_client *l) { (void)l; }
static inline bool ll_client_is_live(const ll_client *l) { (void)l; return false; }
static inline void ll_client_adopt(ll_client *l, const char *i) { (void)l, (void)i; }
static inline bool ll_client_touches(const ll_client_change *c, const char *p)
    { (void)c, (void)p; return false; }
static inline bool ll_client_read(const ll_client_change *c, const char *p, float f, float *t)
    { (void)c, (void)p, (void)f, (void)t; return false; }
static inline double ll_client_number(const ll_client_change *c, const char *p, double f)
    { (void)c, (void)p; return f; }
static inline const char *ll_client_text(const ll_client_change *c, const char *p, const char *f)
    { (void)c, (void)p; return f; }
static inline const struct cJSON *ll_client_value(const ll_client_change *c, const char *p)
    { (void)c, (void)p; return 0; }
static inline void ll_client_report_number(ll_client *l, const char *p, double v)
    { (void)l, (void)p, (void)v; }
static inline void ll_client_report_text(ll_client *l, const char *p, const char *v)
    { (void)l, (void)p, (void)v; }
/* clang-format on */

#endif

#ifdef __cplusplus
}
#endif

#endif
