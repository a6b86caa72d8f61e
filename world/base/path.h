/* File paths as text: '/' between names, and nothing here touches the disk. */
#ifndef LL_BASE_PATH_H
#define LL_BASE_PATH_H

#include "livelink/base.h"

typedef struct ll_path {
    char text[LL_PATH_BYTES_MAX];
} ll_path;

/* `relative` as seen from `folder` (which may be ""), with backslashes made slashes, and "." and
 * ".." folded away except at the front. Fails with LL_ERROR_FILE on an empty, absolute or
 * overlong path. */
bool ll_path_join(ll_path *joined, const char *folder, const char *relative, ll_error *error);
/* As ll_path_join for a `folder` within the project root, and fails if the result leaves it. */
bool ll_path_resolve(ll_path *resolved, const char *folder, const char *relative, ll_error *error);
/* How `folder` names `target`, both given from the project root. False if it is overlong. */
bool ll_path_relative(ll_path *relative, const char *folder, const char *target);
void ll_path_folder(ll_path *folder, const char *path); /* "" for a bare name. */
const char *ll_path_name(const char *path);
/* Whether its name, or a folder's, starts with a dot; "." and ".." do not count. */
bool ll_path_is_hidden(const char *path);
/* As ll_path_resolve, for a file that a request would have written. That may not be hidden, since
 * version control and editors keep files there that they obey. */
bool ll_path_resolve_new(ll_path *resolved, const char *folder, const char *relative,
                         ll_error *error);
bool ll_path_has_extension(const char *path, const char *extension); /* ".glb", in any case. */

#endif
