/* Applies a property path such as `points.Array.data[2].x` to an item's YAML. A member shares that
 * with its source, so each container on the way is copied, once: `owner` says whose it is then. */
#include "world/import/unity/unity.h"
#include "world/schema/value.h"

enum { KEYS_MAX = 4096, PATH_BYTES_MAX = 1024, PATH_STEPS_MAX = 64 };

static const char MANAGED[] = "managedReferences[";

/* Makes the container the item's own, with `count` items. New ones hold nothing. */
static bool resize(const ll__unity_item *item, ll__yaml *container, uint32_t count) {
    ll__unity *unity = item->file->unity;
    if (container->owner == item->changed && count == container->count) return true;
    if (!ll__unity_spend(unity, (uint64_t)count * sizeof *container / 4)) return false;
    ll__yaml *items = ll_arena_alloc(&unity->arena, count * sizeof *items);
    uint32_t kept = count < container->count ? count : container->count;
    if (kept > 0) memcpy(items, container->items, kept * sizeof *items);
    container->items = items;
    container->count = count;
    container->owner = item->changed;
    return true;
}

static bool is_blank(const ll__yaml *node) {
    return node->kind == LL__YAML_NOTHING || (node->kind == LL__YAML_SCALAR && !node->text[0]);
}

/* A field that is absent is added: the prefab may be older than its script. */
static ll__yaml *enter_key(const ll__unity_item *item, ll__yaml *map, const char *key) {
    if (!map) return NULL;
    if (is_blank(map)) *map = (ll__yaml){.key = map->key, .kind = LL__YAML_MAP};
    if (map->kind != LL__YAML_MAP) return NULL;
    const ll__yaml *found = ll__yaml_get(map, key);
    uint32_t index = found ? (uint32_t)(found - map->items) : map->count;
    if ((!found && index >= KEYS_MAX) || !resize(item, map, map->count + !found)) return NULL;
    if (!found) map->items[index].key = ll_arena_text(&item->file->unity->arena, key);
    return &map->items[index];
}

static bool make_list(const ll__unity_item *item, ll__yaml *node) {
    if (!node) return false;
    ll__yaml list = {.key = node->key, .kind = LL__YAML_LIST};
    if (is_blank(node) || ll__yaml_unpack(node, &item->file->unity->arena, &list)) *node = list;
    return node->kind == LL__YAML_LIST;
}

/* What is about to be shared must be copied again before it is changed. */
static void disown(ll__yaml *node, uint32_t owner) {
    if (node->owner != owner) return;
    node->owner = 0;
    for (uint32_t i = 0; i < node->count; i++)
        disown(&node->items[i], owner);
}

/* As in Unity, new items start as copies of the last. */
static bool set_size(const ll__unity_item *item, ll__yaml *list, const char *text) {
    int64_t size = 0;
    uint32_t before = list->count;
    if (!ll__yaml_integer(text, &size) || size < 0 || size > LL_LIST_ITEMS_MAX ||
        !resize(item, list, (uint32_t)size))
        return false;
    if (before == 0 || before >= list->count) return true;
    disown(&list->items[before - 1], item->changed);
    for (uint32_t i = before; i < list->count; i++)
        list->items[i] = list->items[before - 1];
    return true;
}

/* What is between the brackets at the end of a step. It cuts off the closing one. */
static const char *subscript(char *step) {
    char *open = strchr(step, '[');
    char *close = open ? strchr(open, ']') : NULL;
    if (close) *close = '\0';
    return close ? open + 1 : "";
}

static ll__yaml *enter_index(const ll__unity_item *item, ll__yaml *list, char *step) {
    int64_t index = 0;
    bool fits = ll__yaml_integer(subscript(step), &index) && index >= 0 && index < list->count;
    return fits && resize(item, list, list->count) ? &list->items[index] : NULL;
}

static bool set_text(ll__yaml *node, const char *text) {
    if (node) *node = (ll__yaml){.key = node->key, .kind = LL__YAML_SCALAR, .text = text};
    return node != NULL;
}

/* The entry of references.RefIds with this `rid`, which is added if need be. */
static ll__yaml *enter_managed(ll__unity_item *item, const char *rid) {
    ll__yaml *list = enter_key(item, enter_key(item, &item->body, "references"), "RefIds");
    if (!make_list(item, list)) return NULL;
    uint32_t index = 0;
    while (index < list->count &&
           strcmp(ll__yaml_text(ll__yaml_get(&list->items[index], "rid")), rid) != 0)
        index++;
    if (!resize(item, list, list->count + (index == list->count))) return NULL;
    ll__yaml *entry = &list->items[index];
    rid = ll_arena_text(&item->file->unity->arena, rid);
    return set_text(enter_key(item, entry, "rid"), rid) ? entry : NULL;
}

/* `text` is "Assembly Name.Space.Class". */
static bool set_managed_type(const ll__unity_item *item, ll__yaml *entry, const char *text) {
    ll__unity *unity = item->file->unity;
    ll__yaml *type = enter_key(item, entry, "type");
    int assembly = (int)strcspn(text, " ");
    const char *name = text + assembly + (text[assembly] != '\0');
    const char *dot = strrchr(name, '.');
    return set_text(enter_key(item, type, "class"), dot ? dot + 1 : name) &&
           set_text(enter_key(item, type, "ns"),
                    ll__unity_print(unity, "%.*s", dot ? (int)(dot - name) : 0, name)) &&
           set_text(enter_key(item, type, "asm"), ll__unity_print(unity, "%.*s", assembly, text));
}

static bool set_value(const ll__unity_item *item, ll__yaml *node, const ll__yaml *modification) {
    const ll__yaml *value = ll__yaml_get(modification, "value");
    const ll__yaml *link = ll__yaml_get(modification, "objectReference");
    if (ll__yaml_get(node, "rid") && ll__yaml_text(value)[0]) node = enter_key(item, node, "rid");
    if (!node || node->kind == LL__YAML_MAP || node->kind == LL__YAML_LIST) return false;
    bool is_link = node->kind == LL__YAML_LINK || ll__yaml_link_of(link);
    const ll__yaml *given = is_link ? link : value;
    if (!given || given->kind != (is_link ? LL__YAML_LINK : LL__YAML_SCALAR)) return false;
    /* With nothing on either side, it could be an empty string or a null reference. */
    if (node->kind == LL__YAML_NOTHING && is_blank(given)) return true;
    const char *key = node->key;
    *node = *given;
    node->key = key;
    return true;
}

bool ll__unity_modify(ll__unity_item *item, const ll__yaml *modification) {
    ll__unity *unity = item->file->unity;
    const char *value = ll__yaml_text(ll__yaml_get(modification, "value"));
    const char *written = ll__yaml_text(ll__yaml_get(modification, "propertyPath"));
    char path[PATH_BYTES_MAX];
    if (!written[0] || !ll_copy_text(path, sizeof path, written) || strcmp(path, "m_Script") == 0)
        return false;
    if (!item->changed) item->changed = ++unity->stamp;

    ll__yaml *node = &item->body;
    char *rest = path;
    for (uint32_t steps = 0; node && rest; steps++) {
        char *step = strsep(&rest, ".");
        if (steps == PATH_STEPS_MAX) return false;
        if (step == path && strncmp(step, MANAGED, strlen(MANAGED)) == 0) {
            node = enter_managed(item, subscript(step));
            if (!rest) return set_managed_type(item, node, value);
            node = enter_key(item, node, "data");
        } else if (strcmp(step, "Array") == 0 && rest) {
            if (!make_list(item, node)) return false;
            step = strsep(&rest, ".");
            if (strcmp(step, "size") == 0) return set_size(item, node, value);
            node = enter_index(item, node, step);
        } else {
            node = enter_key(item, node, step);
        }
    }
    return node && set_value(item, node, modification);
}
