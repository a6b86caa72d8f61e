/* Windows and macOS ignore letter case in file names, so a project made there may name a file that
 * Linux cannot find. That stays an error, since a game's own loader would miss it too; but the
 * message names the file that was meant. */
#ifndef LL_BASE_LETTER_CASE_H
#define LL_BASE_LETTER_CASE_H

#include "world/base/host.h"
#include "world/base/path.h"

/* For the end of a message, with the path that was found. */
#define LL_OTHER_CASE "; there is \"%s\", but letter case matters"

/* Looks for a file whose path differs from `path` only in the case of ASCII letters. */
bool ll_find_other_case(const ll_host *host, const char *path, ll_path *found);
/* Adds LL_OTHER_CASE to the error about a missing file, if it applies. Returns false. */
bool ll_error_other_case(ll_error *error, const ll_host *host, const char *path);

#endif
