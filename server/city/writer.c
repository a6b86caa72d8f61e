#include "server/city/writer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { COMPONENTS_BYTES_MAX = 1024 };

/* SplitMix64. */
static uint32_t throw_dice(ll__city *city) {
    uint64_t x = city->dice += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)((x ^ x >> 31) >> 40);
}

uint32_t ll__city_pick(ll__city *city, uint32_t choices) {
    return throw_dice(city) % choices;
}

float ll__city_between(ll__city *city, float low, float high) {
    return low + (high - low) * (float)throw_dice(city) * 0x1p-24F;
}

ll__label ll__city_label(const char *format, ...) {
    ll__label label;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static double rounded(float value) {
    return round(value * 100.0) / 100 + 0.0; /* The sum turns -0 into 0. */
}

static bool is_zero(ll_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* Opens a member of the JSON object that is being written. */
static ll_text *key(ll_text *out, const char *name) {
    ll_text_printf(out, "%s'%s': ", out->data[out->size - 1] == '{' ? "" : ", ", name);
    return out;
}

static void add_text(ll_text *out, const char *name, const char *text) {
    if (text) ll_text_printf(key(out, name), "'%s'", text);
}

static void add_vector(ll_text *out, const char *name, ll_vec3 v) {
    if (is_zero(v)) return;
    ll_text_printf(key(out, name), "[%.8g, %.8g, %.8g]", rounded(v.x), rounded(v.y), rounded(v.z));
}

static void add_components(ll_text *out, const ll__part *part, const char *more) {
    if (!is_zero(part->at) || !is_zero(part->turn) || !is_zero(part->size)) {
        ll_text_char(key(out, "Transform"), '{');
        add_vector(out, "position", part->at);
        add_vector(out, "rotation", part->turn);
        add_vector(out, "scale", part->size);
        ll_text_char(out, '}');
    }
    const ll__paint *paint = part->paint;
    if (paint) {
        ll_text_char(key(out, "MeshRenderer"), '{');
        add_text(out, "mesh", part->mesh);
        ll_text_printf(key(out, "color"), "[%g, %g, %g, 1]", paint->red, paint->green, paint->blue);
        if (paint->emission > 0) ll_text_printf(key(out, "emission"), "%g", paint->emission);
        ll_text_char(out, '}');
    }
    if (*more) ll_text_printf(out, "%s%s", out->data[out->size - 1] == '{' ? "" : ", ", more);
}

static void add_object(ll__city *city, const ll__part *part, const char *more) {
    ll_text *out = &city->file;
    ll_text_add(out, out->size ? ",\n    {" : "{\n  'livelink': 1,\n  'objects': [\n    {");
    add_text(out, "id", part->id);
    add_text(out, "name", part->name);
    add_text(out, "parent", part->parent);
    add_text(out, "prefab", part->prefab);
    size_t without = out->size;
    ll_text_char(key(out, "components"), '{');
    size_t empty = out->size;
    add_components(out, part, more);
    if (out->size == empty)
        ll_text_truncate(out, without);
    else
        ll_text_char(out, '}');
    ll_text_char(out, '}');
}

void ll__city_add(ll__city *city, ll__part part) {
    add_object(city, &part, "");
}

void ll__city_add_with(ll__city *city, ll__part part, const char *format, ...) {
    char more[COMPONENTS_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(more, sizeof more, format, arguments);
    va_end(arguments);
    add_object(city, &part, more);
}

void ll__city_put_bytes(ll__city *city, const char *path, ll_text *content) {
    if (!city->failed) city->failed = !city->plan->put(city->plan->context, path, content);
    ll_text_truncate(content, 0);
}

void ll__city_put_json(ll__city *city, const char *path, ll_text *json) {
    for (char *quote = json->data; (quote = strchr(quote, '\''));)
        *quote = '"';
    ll__city_put_bytes(city, path, json);
}

void ll__city_put(ll__city *city, const char *path) {
    ll_text_add(&city->file, "\n  ]\n}\n");
    ll__city_put_json(city, path, &city->file);
}
