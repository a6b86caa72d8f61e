/* Preloaded into the server: while the file $SYNC_SWITCH exists, fsync fails if that file is empty,
 * and otherwise waits for it to go. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int fsync(int descriptor) {
    const char *path = getenv("SYNC_SWITCH");
    for (struct stat status; path && stat(path, &status) == 0; usleep(1000)) {
        if (status.st_size > 0) continue;
        errno = EIO;
        return -1;
    }
    int (*real)(int) = (int (*)(int))dlsym(RTLD_NEXT, "fsync");
    return real(descriptor);
}
