/* Saving, in three steps so that the disk can be left to another thread: prepare the files' text,
 * write it, and report back. The scene may be edited in between. */
#ifndef LL_SCENE_SAVE_H
#define LL_SCENE_SAVE_H

#include "world/scene/scene.h"

typedef struct ll_save_file {
    ll_path path; /* From the project root. */
    ll_path name; /* From the main scene's folder, as clients name it. */
    ll_text content;
    /* The hash of the text that it may replace: any other is a change from outside. 0: any. */
    uint64_t replaces;
    struct ll_document *document; /* With `edits`, the state that the file holds. */
    uint64_t edits;
} ll_save_file;

typedef struct ll_save {
    LL_VEC(ll_save_file) files;
} ll_save;

/* Without `path`, every edited file. With one (from the main scene's folder, ending in
 * ".scene.json"), a copy of the main scene goes there, after the prefabs that no file has yet; an
 * imported scene, which has no file of its own, is saved there from then on. */
bool ll_save_prepare(ll_scene *scene, const char *path, ll_save *save, ll_error *error);
/* Marks the first `written` files as saved, and frees the save. One save at a time. */
void ll_save_finish(ll_scene *scene, ll_save *save, uint32_t written);

#endif
