/* Unity's files are not quite YAML: `stripped` is invalid where it stands, the tag `!u!` is
 * declared for the first document only, characters beyond U+FFFF are escaped in pairs, and there
 * are no comments, so a name such as `Enemy #2` goes unquoted. */
#include <stdio.h>

#include "world/base/utf8.h"
#include "world/import/unity/yaml.h"

static const char HEADER[] = "--- !u!";

bool ll__yaml_at_line(ll_error *error, uint32_t line) {
    error->line = line;
    error->column = 1;
    return false;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool refuse(ll_error *error, uint32_t line, const char *message) {
    ll_fail(error, LL_ERROR_SYNTAX, "%s", message);
    return ll__yaml_at_line(error, line);
}

/* NULL if it may be Unity's text. */
static const char *other_format(const char *text, size_t size) {
    enum { SNIFFED_BYTES = 64 };
    if (strspn(text, " \t\r\n") == size) return "the file is empty";
    if (starts_with(text, "version https://git-lfs"))
        return "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`";
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF") ||
        (size >= 4 && (memcmp(text, "%\0Y\0", 4) == 0 || memcmp(text, "\0%\0Y", 4) == 0)))
        return "the file is UTF-16; save it as UTF-8";
    if (memchr(text, '\0', size < SNIFFED_BYTES ? size : SNIFFED_BYTES))
        return "this is a binary Unity file; in Unity, set Project Settings > Editor > Asset "
               "Serialization to Force Text, and save it again";
    return NULL;
}

static int32_t escaped_half(const char *at, int32_t first) {
    int32_t unit = at[0] == '\\' && at[1] == 'u' ? ll_hex_value(at + 2, 4) : -1;
    return unit >= first && unit < first + 0x400 ? unit - first : -1;
}

/* \uD83D\uDE00 becomes \U0001F600. Half a pair, as in a text that was cut, becomes \uFFFD. */
static void join_surrogates(ll_text *text) {
    enum { HALF_BYTES = 6, JOINED_BYTES = 10 };
    static const char REPLACEMENT[] = "\\uFFFD";
    if (!strstr(text->data, "\\uD") && !strstr(text->data, "\\ud")) return;
    char *out = text->data;
    for (const char *at = text->data, *end = at + text->size; at < end;) {
        int32_t high = escaped_half(at, 0xD800);
        int32_t low = high < 0 ? -1 : escaped_half(at + HALF_BYTES, 0xDC00);
        if (low >= 0) {
            snprintf(out, JOINED_BYTES + 1, "\\U%08X", 0x10000U + (unsigned)(high << 10 | low));
            out += JOINED_BYTES;
            at += 2 * HALF_BYTES;
            continue;
        }
        if (high >= 0 || escaped_half(at, 0xDC00) >= 0) {
            memcpy(out, REPLACEMENT, HALF_BYTES);
            out += HALF_BYTES;
            at += HALF_BYTES;
            continue;
        }
        if (at[0] == '\\' && at[1] == '\\') *out++ = *at++;
        *out++ = *at++;
    }
    ll_text_truncate(text, (size_t)(out - text->data));
}

/* Whether a '#' in an indented line is text. It is left as a comment where only a person could have
 * put it: alone, or after anything but words. Unity wraps a line once it is past column 80. */
static bool has_text(const char *line, size_t size, size_t previous_size) {
    enum { WRAP_COLUMN = 80 };
    if (line[strspn(line, " ")] == '#') return previous_size > WRAP_COLUMN;
    const char *colon = memmem(line, size, ": ", 2);
    if (!colon) return true;
    const char *value = colon + 1 + strspn(colon + 1, " ");
    return !strchr("{[\"'", *value) && value[strspn(value, "-+.e0123456789 ")] != '#';
}

static void hide_hashes(ll_text *text) {
    if (!strstr(text->data, " #")) return;
    ll_text out = {0};
    size_t previous_size = 0;
    for (const char *line = text->data, *end = line + text->size; line < end;) {
        size_t size = strcspn(line, "\r\n"), whole = size + strspn(line + size, "\r\n");
        bool hides = *line == ' ' && memchr(line, '#', size) && has_text(line, size, previous_size);
        if (!hides) ll_text_append(&out, line, whole);
        for (size_t i = 0; hides && i < whole; i++)
            ll_text_add(&out, line[i] == '#' ? LL__YAML_HASH : (char[]){line[i], '\0'});
        previous_size = size;
        line += whole;
    }
    ll_text_free(text);
    *text = out;
}

/* Reads a header, and blanks all of it but the dashes. */
static bool take_header(char *line, size_t size, ll__yaml_document *document) {
    char *at = line + strlen(HEADER);
    at += strspn(at, "-0123456789");
    at += strspn(at, " \t");
    if (*at++ != '&') return false;
    char digits[24] = "";
    size_t count = strspn(at, "-0123456789");
    if (count >= sizeof digits) return false;
    memcpy(digits, at, count);
    at += count + strspn(at + count, " \t");
    document->stripped = starts_with(at, "stripped");
    if (document->stripped) at += strlen("stripped");
    at += strspn(at, " \t");
    if (at < line + size && *at != '#') return false;
    memset(line + 3, ' ', size - 3);
    return ll__yaml_integer(digits, &document->id);
}

static bool take_line(char *line, size_t size, uint32_t number, ll__yaml_documents *documents,
                      ll_error *error) {
    if (starts_with(line, "<<<<<<<") || starts_with(line, ">>>>>>>"))
        return refuse(error, number, "this is a git conflict marker; finish the merge first");
    if (!starts_with(line, "---")) return true;
    ll__yaml_document document = {.line = number};
    if (!starts_with(line, HEADER) || !take_header(line, size, &document))
        return refuse(error, number, "expected an object's header, such as `--- !u!1 &123`");
    ll_vec_push(documents, document);
    return true;
}

bool ll__yaml_prepare(ll_text *text, ll__yaml_documents *documents, ll_error *error) {
    size_t mark = starts_with(ll_text_string(text), LL_UTF8_BOM) ? strlen(LL_UTF8_BOM) : 0;
    const char *other = other_format(ll_text_string(text) + mark, text->size - mark);
    if (other) return refuse(error, 1, other);
    join_surrogates(text);

    uint32_t number = 1;
    for (char *line = text->data + mark, *end = text->data + text->size; line < end; number++) {
        size_t size = strcspn(line, "\r\n");
        if (*line != ' ' && !take_line(line, size, number, documents, error)) return false;
        line += size;
        if (line < end && !*line)
            return refuse(error, number, "there is a NUL byte here; the file is damaged");
        line += line[0] == '\r' && line[1] == '\n' ? 2 : 1;
    }
    hide_hashes(text);
    return documents->count > 0 ||
           refuse(error, 1, "this is not a Unity file: no line starts with `--- !u!`");
}
