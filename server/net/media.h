/* Kinds of file, by their extension in any letter case. */
#ifndef LL_SERVER_NET_MEDIA_H
#define LL_SERVER_NET_MEDIA_H

#include <stdbool.h>

const char *ll_media_type(const char *path);
/* A model, buffer or image: nothing that a browser would run. */
bool ll_media_is_asset(const char *path);

#endif
