#include "tests/unit/support/level.h"

#include "tests/unit/support/random.h"

enum { NO_PARENT = -1, REFERRER = 5 };

/* By place in a prop, which is depth first. */
static const struct {
    int parent;
    uint32_t descendants;
    const char *name;
} PLACES[LEVEL_PROP_OBJECTS] = {
    {NO_PARENT, 9, "Stall"}, {0, 2, "Table"}, {1, 0, "Jug"},  {1, 0, "Bowl"}, {0, 2, "Shelf"},
    {4, 0, "Lantern"},       {4, 0, "Book"},  {0, 2, "Rack"}, {7, 0, "Rope"}, {7, 0, "Sack"},
};

const char LEVEL_PREFAB[] =
    "{\"livelink\": 1, \"objects\": [\n"
    "{\"id\": \"cart\", \"components\": {\"MeshRenderer\": {}, \"Gravity\": {\"mass\": 2}}},\n"
    "{\"id\": \"axle\", \"parent\": \"cart\", \"components\": {\"Spin\": {},"
    " \"MeshRenderer\": {\"mesh\": \"cylinder\"}}},\n"
    "{\"id\": \"left\", \"parent\": \"axle\", \"components\": {"
    "\"Transform\": {\"position\": [-1, 0, 0]}, \"MeshRenderer\": {\"mesh\": \"sphere\"}}},\n"
    "{\"id\": \"right\", \"parent\": \"axle\", \"components\": {"
    "\"Transform\": {\"position\": [1, 0, 0]}, \"MeshRenderer\": {\"mesh\": \"sphere\"}}},\n"
    "{\"id\": \"lamp\", \"parent\": \"cart\", \"components\": {"
    "\"Transform\": {\"position\": [0, 1, 0]}, \"MeshRenderer\": {\"mesh\": \"capsule\"}}}\n"
    "]}\n";

/* An odd multiplier gives each number an id of its own. */
static void write_id(const char *key, uint32_t object, ll_text *out) {
    ll_text_printf(out, "\"%s\": \"%08x\"", key, object * 0x9e3779b1U);
}

static void write_parent(uint32_t object, ll_text *out) {
    uint32_t place = object % LEVEL_PROP_OBJECTS;
    if (PLACES[place].parent == NO_PARENT)
        ll_text_add(out, "\"parent\": null");
    else
        write_id("parent", object - place + PLACES[place].parent, out);
}

static void write_position(test_random *random, ll_text *out) {
    for (int axis = 0; axis < 3; axis++)
        ll_text_printf(out, "%s%.2f", axis ? ", " : "[", test_float(random, -50, 50));
    ll_text_char(out, ']');
}

static void write_components(const level *level, uint32_t object, ll_text *out) {
    static const char *const MESHES[] = {"cube", "sphere", "cylinder", "capsule"};
    test_random random = {object};
    ll_text_add(out, "\"components\": {\"Transform\": {\"position\": ");
    write_position(&random, out);
    ll_text_printf(out, ", \"rotation\": [0, %u, 0]}, ", test_below(&random, 360));
    uint32_t look = test_below(&random, 32);
    ll_text_printf(out, "\"MeshRenderer\": {\"mesh\": \"%s\", \"color\": [0.%u, 0.5, 0.25, 1]}",
                   MESHES[look % 4], 1 + (look >> 2));
    if (!level->plain && object % LEVEL_PROP_OBJECTS == REFERRER) {
        uint32_t prop = (object / LEVEL_PROP_OBJECTS + 37) % (level->objects / LEVEL_PROP_OBJECTS);
        ll_text_add(out, ", \"Follow\": {");
        write_id("target", prop * LEVEL_PROP_OBJECTS + 2, out);
        ll_text_char(out, '}');
    }
    ll_text_char(out, '}');
}

/* The members of an object, which are those of its `create` too. */
static void write_object(const level *level, uint32_t object, ll_text *out) {
    uint32_t place = object % LEVEL_PROP_OBJECTS;
    write_id("id", object, out);
    ll_text_add(out, ", ");
    if (!level->plain)
        ll_text_printf(out, "\"name\": \"%s %u\", ", PLACES[place].name,
                       object / LEVEL_PROP_OBJECTS);
    if (!level->plain && PLACES[place].parent != NO_PARENT) {
        write_parent(object, out);
        ll_text_add(out, ", ");
    }
    write_components(level, object, out);
}

static void write_instance(uint32_t instance, ll_text *out) {
    ll_text_printf(out, ",\n  {\"id\": \"cart%u\", \"prefab\": \"" LEVEL_PLACED "\", ", instance);
    ll_text_add(out, "\"components\": {\"Transform\": {\"position\": ");
    write_position(&(test_random){instance}, out);
    ll_text_add(out, "}}}");
}

void level_write(const level *level, ll_text *out) {
    ll_text_add(out, LEVEL_HEAD);
    uint32_t placed = 0;
    for (uint32_t object = 0; object < level->objects; object++) {
        ll_text_add(out, object ? ",\n  {" : "  {");
        write_object(level, object, out);
        ll_text_char(out, '}');
        while (placed < (uint64_t)level->instances * (object + 1) / level->objects)
            write_instance(placed++, out);
    }
    if (level->instances)
        ll_text_add(out, ",\n  {\"id\": \"armoury\", \"components\": {\"Armoury\": {\"stock\": "
                         "\"" LEVEL_SPAWNED "\"}}}");
    ll_text_add(out, "\n]}\n");
}

static void begin_op(const char *name, uint32_t object, ll_text *ops) {
    ll_text_printf(ops, "[{\"op\": \"%s\", ", name);
    write_id("id", object, ops);
}

void level_write_edit(const level *level, const level_edit *edit, ll_text *ops) {
    switch (edit->kind) {
    case LEVEL_SET:
        begin_op("set", edit->object, ops);
        ll_text_add(ops, ", \"path\": \"/components/Transform/position\", \"value\": ");
        write_position(&(test_random){~(uint64_t)edit->serial}, ops);
        break;
    case LEVEL_CREATE:
        begin_op("create", level->objects + edit->serial, ops);
        ll_text_printf(ops, ", \"name\": \"Crate %u\", ", edit->serial);
        write_id("parent", edit->object, ops);
        ll_text_add(ops, ", ");
        write_components(level, edit->other, ops);
        break;
    case LEVEL_DELETE: begin_op("delete", edit->object, ops); break;
    case LEVEL_REPARENT:
        begin_op("move", edit->object, ops);
        ll_text_add(ops, ", ");
        write_id("parent", edit->other, ops);
        break;
    }
    ll_text_add(ops, "}]");
}

void level_write_repair(const level *level, const level_edit *edit, ll_text *ops) {
    uint32_t last = edit->object + PLACES[edit->object % LEVEL_PROP_OBJECTS].descendants;
    switch (edit->kind) {
    case LEVEL_SET: ll_text_add(ops, "[]"); return;
    case LEVEL_CREATE: begin_op("delete", level->objects + edit->serial, ops); break;
    case LEVEL_DELETE:
        for (uint32_t object = edit->object; object <= last; object++) {
            ll_text_printf(ops, "%s{\"op\": \"create\", ", object == edit->object ? "[" : "}, ");
            write_object(level, object, ops);
        }
        break;
    case LEVEL_REPARENT:
        begin_op("move", edit->object, ops);
        ll_text_add(ops, ", ");
        write_parent(edit->object, ops);
        break;
    }
    ll_text_add(ops, "}]");
}
