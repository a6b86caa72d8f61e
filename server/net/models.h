/* Finding the glTF file that a buffer or an image belongs to. */
#ifndef LL_SERVER_NET_MODELS_H
#define LL_SERVER_NET_MODELS_H

#include "diff/assets.h"

/* Zeroed is empty. It shares nothing with the link, so any thread may search it. */
typedef struct ll_models {
    ll_text paths; /* Each with its NUL. */
} ll_models;

void ll_models_list(ll_models *models, const ll_assets *assets);
/* Reads the models, the likeliest first, until one names the file. */
bool ll_models_use(const ll_models *models, const ll_host *host, const char *path);
void ll_models_free(ll_models *models);

#endif
