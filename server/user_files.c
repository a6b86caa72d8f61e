#include "server/user_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/disk.h"

static bool fail(ll_error *error, const char *verb, const char *path, int cause) {
    return ll_fail(error, LL_ERROR_FILE, "cannot %s %s: %s", verb, path, ll_cause_of(cause).text);
}

bool ll_user_state_folder(ll_text *folder) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        ll_text_printf(folder, "%s/livelink", state);
    else if (home && home[0] == '/')
        ll_text_printf(folder, "%s/.local/state/livelink", home);
    else
        return false;
    return true;
}

int ll_user_folder_open(const char *folder, int *descriptor) {
    ll_text above = {0};
    int cause = 0;
    for (const char *at = folder; *at; at++) {
        ll_text_char(&above, *at);
        bool is_whole_name = at[1] == '/' || !at[1];
        if (is_whole_name && mkdir(above.data, 0700) != 0 && errno != EEXIST && !cause)
            cause = errno;
    }
    ll_text_free(&above);
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (*descriptor >= 0) return 0;
    return cause ? cause : errno;
}

bool ll_user_file_read(const char *path, ll_text *content, ll_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return fail(error, "read", path, errno);
    char buffer[4096];
    for (size_t count; content->size <= LL_USER_FILE_BYTES_MAX &&
                       (count = fread(buffer, 1, sizeof buffer, file));)
        ll_text_append(content, buffer, count);
    int cause = ferror(file) ? errno : content->size > LL_USER_FILE_BYTES_MAX ? EFBIG : 0;
    fclose(file);
    return !cause || fail(error, "read", path, cause);
}

/* Whole or not at all, and never open to others on the way. */
bool ll_user_file_write(const char *path, const char *text, mode_t mode, ll_error *error) {
    ll_text temporary = {0};
    ll_text_printf(&temporary, "%s.XXXXXX", path);
    int descriptor = mkostemp(temporary.data, O_CLOEXEC);
    bool written = descriptor >= 0 && dprintf(descriptor, "%s", text) >= 0 &&
                   fchmod(descriptor, mode) == 0 && fsync(descriptor) == 0 &&
                   rename(temporary.data, path) == 0;
    if (!written) fail(error, "write", path, errno);
    if (!written && descriptor >= 0) unlink(temporary.data);
    if (descriptor >= 0) close(descriptor);
    ll_text_free(&temporary);
    return written;
}
