/* A folder of baked files on a disk: a project's cache, or the sections of a package. */
#ifndef LL_SERVER_SECTION_FOLDER_H
#define LL_SERVER_SECTION_FOLDER_H

#include "diff/subscenes/store.h"
#include "server/disk.h"

typedef struct ll_section_folder {
    ll_section_store store; /* Points back here, so it must stay where it is. */
    const ll_disk *disk;
    ll_path path;
    bool is_cache;
} ll_section_folder;

/* For NAME.baked it is NAME.sections, and for a scene .livelink/sections beside it. Nothing is made
 * until something is written. */
void ll_section_folder_init(ll_section_folder *folder, const ll_disk *disk, const char *scene);

#endif
