/* Generated scenes that have the same shape at any size, and edits of them.
 *
 * A level is props of ten objects each: a root, its three children, and two children of each of
 * those. Every object has a name, a position, a rotation and one of 32 looks; one in ten refers to
 * an object in another prop. Ids are scattered, as made-up ones are. */
#ifndef TESTS_SUPPORT_LEVEL_H
#define TESTS_SUPPORT_LEVEL_H

#include "world/base/host.h"

#define LEVEL_PATH "level.scene.json"
/* Two prefabs of five objects. A level may hold instances of the first, and declares the second. */
#define LEVEL_PLACED "placed.scene.json"
#define LEVEL_SPAWNED "spawned.scene.json"
/* What a file starts with, up to its first object. It declares Follow {target, distance}. */
#define LEVEL_HEAD                                                                              \
    "{\"livelink\": 1, \"types\": {\"Follow\": {\"target\": {\"type\": \"entity\"}, "           \
    "\"distance\": {\"type\": \"f32\"}}, \"Armoury\": {\"stock\": {\"type\": \"prefab\"}}},\n " \
    "\"objects\": [\n"

enum { LEVEL_PROP_OBJECTS = 10, LEVEL_PREFAB_OBJECTS = 5 };

typedef struct level {
    uint32_t objects; /* A multiple of ten. They are numbered from 0, a prop at a time. */
    /* Instances, spread evenly among them. With none, the level names neither prefab. */
    uint32_t instances;
    bool plain; /* Its objects have a transform and a mesh, and no name, parent or reference. */
} level;

void level_write(const level *level, ll_text *out);
/* Either prefab's text: the root `cart`, `axle`, `left` and `right` below it, and `lamp`. */
extern const char LEVEL_PREFAB[];

typedef enum level_edit_kind {
    LEVEL_SET,      /* Its position. */
    LEVEL_CREATE,   /* A new child of it. */
    LEVEL_DELETE,   /* It, with its descendants. */
    LEVEL_REPARENT, /* It, under `other`, keeping its place in the world. */
} level_edit_kind;

typedef struct level_edit {
    level_edit_kind kind;
    uint32_t object;
    uint32_t other;  /* In another prop. */
    uint32_t serial; /* Different for each edit, so that none repeats a value or an id. */
} level_edit;

/* Both append an array of operations. The second gives the level its size and shape back. */
void level_write_edit(const level *level, const level_edit *edit, ll_text *ops);
void level_write_repair(const level *level, const level_edit *edit, ll_text *ops);

#endif
