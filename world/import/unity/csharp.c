/* Unity writes true as 1, and 2.0 as 2, so only a script's source can tell a switch from a count or
 * a length. This finds `TYPE name`, and parses nothing: a wrong guess is widened by the values. */
#include "world/base/utf8.h"
#include "world/import/unity/shape.h"

static const struct {
    const char *name;
    ll_kind kind;
    bool listed; /* Its arrays are written as a list, or as words that ll__yaml_unpack reads. */
} TYPES[] = {
    {"bool", LL_BOOL, false},   {"byte", LL_I32, false},     {"short", LL_I32, false},
    {"ushort", LL_I32, false},  {"int", LL_I32, true},       {"uint", LL_U32, false},
    {"long", LL_I64, false},    {"ulong", LL_U64, false},    {"float", LL_F32, true},
    {"double", LL_F64, true},   {"string", LL_STRING, true}, {"Vector2", LL_VEC2, true},
    {"Vector3", LL_VEC3, true}, {"Color", LL_COLOR, true},   {"Transform", LL_ENTITY, true},
};

static bool is_word(char byte) {
    char lower = ll_ascii_lower(byte);
    return ll_is_digit(byte) || byte == '_' || (lower >= 'a' && lower <= 'z') || (byte & 0x80);
}

/* The type that ends just before `name`. */
static ll_kind kind_before(const char *source, const char *name, bool *is_list) {
    const char *end = name;
    while (end > source && strchr(" \t\r\n", end[-1]))
        end--;
    bool is_array = end - source >= 2 && memcmp(end - 2, "[]", 2) == 0;
    bool is_generic = end > source && end[-1] == '>';
    end -= is_array ? 2 : is_generic;
    const char *start = end;
    while (start > source && is_word(start[-1]))
        start--;
    if (is_generic && (start - source < 5 || memcmp(start - 5, "List<", 5) != 0)) return 0;
    *is_list = is_array || is_generic;
    size_t size = (size_t)(end - start);
    for (size_t i = 0; i < LL_COUNT(TYPES); i++)
        if (strlen(TYPES[i].name) == size && memcmp(TYPES[i].name, start, size) == 0)
            return *is_list && !TYPES[i].listed ? 0 : TYPES[i].kind;
    return 0;
}

ll_kind ll__csharp_kind(const char *source, const char *field, bool *is_list) {
    /* A property's value is saved as <Name>k__BackingField. */
    field += field[0] == '<';
    size_t size = strcspn(field, ">");
    const char *end = source + strlen(source);
    for (const char *at = source; size && (at = memmem(at, (size_t)(end - at), field, size));
         at += size) {
        char after = at[size + strspn(at + size, " \t\r\n")];
        if (at == source || is_word(at[-1]) || !after || !strchr("=;{", after)) continue;
        ll_kind kind = kind_before(source, at, is_list);
        if (kind) return kind;
    }
    return 0;
}
