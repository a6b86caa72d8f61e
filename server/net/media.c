#include "server/net/media.h"

#include "world/base/path.h"
#include "world/base/vec.h"

typedef struct medium {
    const char *extension, *type;
    bool is_asset;
} medium;

static const medium media[] = {
    {".gltf", "model/gltf+json", true},
    {".glb", "model/gltf-binary", true},
    {".bin", "application/octet-stream", true},
    {".png", "image/png", true},
    {".jpg", "image/jpeg", true},
    {".jpeg", "image/jpeg", true},
    {".webp", "image/webp", true},
    {".avif", "image/avif", true},
    {".ktx2", "image/ktx2", true},
    {".wav", "audio/wav", true},
    {".html", "text/html; charset=utf-8", false},
    {".js", "text/javascript; charset=utf-8", false},
    {".css", "text/css; charset=utf-8", false},
    {".txt", "text/plain; charset=utf-8", false},
    {".svg", "image/svg+xml", false}, /* It can hold scripts. */
    {".ico", "image/x-icon", false},
};

static const medium *find(const char *path) {
    static const medium unknown = {"", "application/octet-stream", false};
    for (size_t i = 0; i < LL_COUNT(media); i++) {
        if (ll_path_has_extension(path, media[i].extension)) return &media[i];
    }
    return &unknown;
}

const char *ll_media_type(const char *path) {
    return find(path)->type;
}

bool ll_media_is_asset(const char *path) {
    return find(path)->is_asset;
}
