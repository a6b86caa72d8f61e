/* Why some text is not JSON, in the terms of whoever wrote it: the mistakes that people and their
 * tools really make are recognised by sight, and only the rest get "expected this, got that". */
#include <string.h>

#include "world/base/json_scan.h"
#include "world/base/utf8.h"
#include "world/base/vec.h"

enum { SHOWN_WORD_BYTES_MAX = 40 };

typedef struct sign {
    const char *prefix, *cause;
} sign;

#define NO_COMMENTS "JSON allows no comments"
#define CONFLICT "git conflict markers: resolve the merge first"
#define UTF16 "the text is UTF-16; save it as UTF-8"
#define CURLY_QUOTES "typographic quotes; JSON needs plain double quotes (\")"
#define NOT_FINITE "JSON has no NaN or Infinity; numbers must be finite"
#define NO_DIGIT "a number needs a digit before its decimal point"

static const sign file_signs[] = {
    {"\xFF\xFE", UTF16},
    {"\xFE\xFF", UTF16},
    {"version https://git-lfs",
     "this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`"},
};

static const sign token_signs[] = {
    {"//", NO_COMMENTS},
    {"/*", NO_COMMENTS},
    {"#", NO_COMMENTS},
    {"<<<<<<<", CONFLICT},
    {"|||||||", CONFLICT},
    {"=======", CONFLICT},
    {">>>>>>>", CONFLICT},
    {"'", "single quotes; JSON needs double quotes (\")"},
    {"\xE2\x80\x9C", CURLY_QUOTES},
    {"\xE2\x80\x9D", CURLY_QUOTES},
    {"\xC2\xA0", "a no-break space (U+00A0); use a plain space"},
    {LL_UTF8_BOM, "a byte order mark (U+FEFF) that is not at the start"},
};

static const sign value_signs[] = {
    {"NaN", NOT_FINITE},
    {"-NaN", NOT_FINITE},
    {"Infinity", NOT_FINITE},
    {"-Infinity", NOT_FINITE},
    {"+Infinity", NOT_FINITE},
    {"True", "write true in lower case"},
    {"False", "write false in lower case"},
    {"None", "write None as null"},
    {".", NO_DIGIT},
    {"-.", NO_DIGIT},
    {"+", "a number may not start with \"+\""},
};

static const char *const wanted_names[] = {
    [LL__JSON_VALUE] = "a value",
    [LL__JSON_KEY] = "a key in double quotes",
    [LL__JSON_COLON] = "\":\" after the key",
    [LL__JSON_MORE_ITEMS] = "\",\" or \"]\"",
    [LL__JSON_MORE_MEMBERS] = "\",\" or \"}\"",
    [LL__JSON_END] = "nothing more",
};

static const char *recognise(const sign *signs, size_t count, const char *at, const char *end) {
    for (size_t i = 0; i < count; i++) {
        if (ll__json_starts_with(at, end, signs[i].prefix)) return signs[i].cause;
    }
    return NULL;
}

static const char *recognise_file(ll_span text) {
    ll_span root = ll_json_root(text);
    if (!root.size) return "the text is empty; expected JSON";
    /* Without a BOM, UTF-16 shows as a NUL in every other byte. */
    const char *data = text.data;
    if (text.size >= 4 && !data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3]) {
        return UTF16;
    }
    return recognise(file_signs, LL_COUNT(file_signs), root.data, root.data + root.size);
}

static int word_size(const char *at, const char *end) {
    int size = 0;
    for (; size < SHOWN_WORD_BYTES_MAX && size < end - at; size++) {
        char byte = ll_ascii_lower(at[size]);
        bool letter = (byte >= 'a' && byte <= 'z') || byte == '_' || byte == '$' || byte == '-';
        if (!letter && !ll_is_digit(byte)) break;
    }
    return size;
}

/* How printf spells them. */
static bool is_c_non_finite(const char *at, const char *end) {
    if (*at == '-') at++;
    return word_size(at, end) == 3 && (memcmp(at, "nan", 3) == 0 || memcmp(at, "inf", 3) == 0);
}

static const char *recognise_token(const char *at, const char *end, ll__json_wanted wanted) {
    const char *cause = recognise(token_signs, LL_COUNT(token_signs), at, end);
    if (cause || at == end) return cause;
    bool opens = *at == '"' || *at == '{' || *at == '[';
    switch (wanted) {
    case LL__JSON_VALUE:
        if (is_c_non_finite(at, end)) return NOT_FINITE;
        return recognise(value_signs, LL_COUNT(value_signs), at, end);
    case LL__JSON_MORE_MEMBERS: return *at == '"' ? "missing comma before this key" : NULL;
    case LL__JSON_MORE_ITEMS:
        opens = opens || (word_size(at, end) && ll__json_is_space(at[-1]));
        return opens ? "missing comma before this item" : NULL;
    case LL__JSON_END: return "text after the end of the JSON value";
    default: return NULL;
    }
}

bool ll__json_explain(ll_span text, const char *at, ll__json_wanted wanted, ll_error *error) {
    const ll_code code = LL_ERROR_SYNTAX;
    const char *end = text.data + text.size, *name = wanted_names[wanted];
    const char *cause = recognise_file(text);
    if (!cause) cause = recognise_token(at, end, wanted);
    if (cause) return ll_fail(error, code, "%s", cause);
    if (at == end) return ll_fail(error, code, "the text ends too early: expected %s", name);

    uint32_t character = 0;
    if (!ll_utf8_decode(at, (size_t)(end - at), &character)) {
        return ll_fail(error, code, "byte 0x%02X is not valid UTF-8; save the text as UTF-8",
                       (unsigned char)*at);
    }
    if (character < ' ' || character > '~') {
        return ll_fail(error, code, "expected %s, got U+%04X", name, (unsigned)character);
    }
    int size = word_size(at, end);
    if (size && wanted == LL__JSON_KEY) {
        return ll_fail(error, code, "unquoted key; write \"%.*s\" in double quotes", size, at);
    }
    if (*at == '"') return ll_fail(error, code, "expected %s, got a string", name);
    return ll_fail(error, code, "expected %s, got \"%.*s\"", name, size ? size : 1, at);
}
