/* The service's side of changes on the disk. */
#ifndef LL_PROTOCOL_FILES_H
#define LL_PROTOCOL_FILES_H

#include "protocol/service.h"

/* Merges what has changed in the files that a save would write, or refuses the save. */
bool ll__files_before_save(ll_service *service, const char *path, ll_error *error);

/* Brings in the changes that the watcher has yet to tell of. A recording that began without them
 * would rest on files that are gone. No save may be under way. */
void ll__files_catch_up(ll_service *service);

/* Fails if a copy at `path` would replace what it must not: any file at all, unless `may_replace`.
 */
bool ll__files_check_copy(ll_service *service, const char *path, bool may_replace, ll_error *error);

#endif
