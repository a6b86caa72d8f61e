/* The user's own files, outside any project: tokens, certificates and state. Only a command line
 * or an embedding program names these, never a request or a scene. */
#ifndef LL_SERVER_USER_FILES_H
#define LL_SERVER_USER_FILES_H

#include <sys/types.h>

#include "world/base/text.h"

enum { LL_USER_FILE_BYTES_MAX = 4 << 20 };

/* Appends our folder by the XDG Base Directory Specification. False if the user has no home. */
bool ll_user_state_folder(ll_text *folder);
/* Makes what is missing of an absolute path, for this user alone. Returns 0, or an errno. */
int ll_user_folder_open(const char *folder, int *descriptor);

bool ll_user_file_read(const char *path, ll_text *content, ll_error *error); /* A pipe will do. */
bool ll_user_file_write(const char *path, const char *text, mode_t mode, ll_error *error);

#endif
