/* An ll_host whose files live in memory, and whose random numbers are the same in every run. */
#ifndef TESTS_SUPPORT_MEMORY_HOST_H
#define TESTS_SUPPORT_MEMORY_HOST_H

#include "world/base/host.h"

ll_host *memory_host_create(void);
void memory_host_destroy(ll_host *host);

/* Both copy, and replace a file that is there. */
void memory_host_put(ll_host *host, const char *path, const char *text);
void memory_host_put_bytes(ll_host *host, const char *path, const void *data, size_t size);
void memory_host_remove(ll_host *host, const char *path);

#endif
