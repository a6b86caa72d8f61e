#include "diff/recording/modules.h"

#include <inttypes.h>
#include <string.h>

void ll__module_members(ll_text *out, const ll_module_build *build) {
    ll_write_string(ll_write_key(out, "name"), build->name);
    ll_write_hash(ll_write_key(out, "hash"), build->hash);
}

const ll_module_build *ll__module_choose(const ll_module_build *given, const cJSON *named,
                                         ll_error *warning, ll_error *error) {
    const char *name = ll_json_text(named, "name");
    uint64_t hash = 0;
    if (!name || !ll__line_hash(named, &hash)) {
        ll_fail(error, LL_ERROR_SYNTAX, "a module needs a \"name\" and a \"hash\"");
        return NULL;
    }
    for (const ll_module_build *each = given; each && each->declare; each++)
        if (each->hash == hash && strcmp(each->name, name) == 0) return each;

    const ll_module_build *other = ll_module_build_find(given, name);
    if (!other)
        ll_fail(error, LL_ERROR_NOT_FOUND,
                "the recording needs the module \"%s\" (build %016" PRIx64
                "); give its file with --module",
                name, hash);
    else if (!warning->code)
        ll_fail(warning, LL_ERROR_CONFLICT,
                "the module \"%s\" differs: build %016" PRIx64 " was recorded, and %016" PRIx64
                " is running",
                name, hash, other->hash);
    return other;
}
