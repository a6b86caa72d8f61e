/* How an image is cut into sprites, as a file beside it says. */
#ifndef LL_FEATURES_SPRITES_SHEET_H
#define LL_FEATURES_SPRITES_SHEET_H

#include "livelink/math.h"

enum { LL__SHEET_SPRITES_MAX = 4096, LL__SPRITE_NAME_BYTES_MAX = 256 };

typedef struct ll__slice {
    char name[LL__SPRITE_NAME_BYTES_MAX];
    int64_t unity_id;     /* 0: none. */
    ll_vec2 corner, size; /* In pixels, from the image's bottom left. */
    ll_vec2 pivot;        /* In fractions of the slice, from its bottom left. */
} ll__slice;

/* Readers change only what their file gives. */
typedef struct ll__sheet {
    float pixels_per_unit;
    bool nearest;
    ll_vec2 pivot;  /* Of the whole image, and of slices that give none. */
    ll_list slices; /* Of ll__slice. Empty: the whole image is one sprite. */
} ll__sheet;

/* Checks a slice, and appends it. */
bool ll__sheet_add(ll__sheet *sheet, const char *name, const ll__slice *slice, ll_error *error);
bool ll__sheet_read_json(ll__sheet *sheet, const ll_blob *text, ll_error *error);
bool ll__sheet_read_unity(ll__sheet *sheet, const ll_blob *text, ll_error *error);

/* In pixels, from the header of a PNG, JPEG or WebP file. False for anything else. */
bool ll__image_size(const ll_blob *image, ll_vec2 *size);

#endif
