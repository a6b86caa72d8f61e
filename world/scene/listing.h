/* The files that a scene is made of, seen as lists of entries. */
#ifndef LL_SCENE_LISTING_H
#define LL_SCENE_LISTING_H

#include "world/scene/scene.h"

typedef struct ll_listing {
    const char *name;       /* From the main scene's folder; "" for the main scene. */
    bool unwritten;         /* A prefab that an edit made, and no save has written. */
    const char *outline;    /* What such a prefab started as, unless its making is undone. */
    const ll_object *first; /* NULL if it has none. */
    const char *types;      /* As ll_scene_types_text gives them. */
} ll_listing;

struct ll_document;

uint32_t ll_listing_count(const ll_scene *scene);
/* The main scene is the first, and a file that an edit brings in is the last. */
ll_listing ll_listing_at(const ll_scene *scene, uint32_t index);
ll_listing ll_listing_of(const ll_scene *scene, const struct ll_document *document);
const ll_object *ll_listing_next(const ll_object *entry);
/* The id that its file gives it. */
const char *ll_listing_id(const ll_scene *scene, const ll_object *entry,
                          char id[LL_GUID_BYTES_MAX]);
/* An entry of the main scene, as it is saved in `folder`: `text` itself, or else `scratch`'s. */
const char *ll_listing_moved(const ll_scene *scene, const char *text, const char *folder,
                             ll_text *scratch);

#endif
