/* What every sheet must keep to, whichever kind of file it came from. */
#include "world/features/sprites/sheet.h"

#include <string.h>

bool ll__sheet_add(ll__sheet *sheet, const char *name, const ll__slice *slice, ll_error *error) {
    uint32_t count = sheet->slices.count;
    size_t length = name ? strlen(name) : 0;
    if (count == LL__SHEET_SPRITES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "an image may have at most %d sprites",
                       LL__SHEET_SPRITES_MAX);
    if (length == 0 || length >= LL__SPRITE_NAME_BYTES_MAX)
        return ll_fail(error, LL_ERROR_INVALID, "sprite %u needs a name of 1 to %d bytes", count,
                       LL__SPRITE_NAME_BYTES_MAX - 1);
    if (slice->size.x <= 0 || slice->size.y <= 0)
        return ll_fail(error, LL_ERROR_INVALID, "the sprite \"%s\" has no width or no height",
                       name);
    const ll__slice *earlier = sheet->slices.items;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(earlier[i].name, name) == 0)
            return ll_fail(error, LL_ERROR_INVALID, "two sprites are named \"%s\"", name);

    ll__slice *added = ll_list_push(&sheet->slices, sizeof *added);
    *added = *slice;
    memcpy(added->name, name, length + 1);
    return true;
}
