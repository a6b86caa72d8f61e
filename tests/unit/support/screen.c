#include "tests/unit/support/screen.h"

#include <math.h>

#include "world/schema/value_json.h"

enum { ID_BITS = 29, COLUMNS = 4, AXES = 3 };

typedef struct spot {
    char guid[64]; /* Empty if the id is free. */
    float matrix[COLUMNS][AXES];
    uint32_t look;
} spot;

struct screen {
    LL_VEC(spot) spots;
    LL_VEC(ll_text) looks;
};

screen *screen_create(void) {
    return ll_alloc(sizeof(screen));
}

screen *screen_open(peer *peer, const char *params) {
    peer_call(peer, "viewport.subscribe", "{'components': ['RenderMesh', 'Spin', 'Gravity'], %s}",
              params);
    return screen_create();
}

void screen_close(screen *screen) {
    LL_VEC_EACH (ll_text, look, &screen->looks)
        ll_text_free(look);
    ll_vec_free(&screen->looks);
    ll_vec_free(&screen->spots);
    ll_free(screen);
}

static void take(const char **at, void *into, size_t size) {
    memcpy(into, *at, size);
    *at += size;
}

static uint32_t take_word(const char **at) {
    uint32_t word;
    take(at, &word, sizeof word);
    return word;
}

static spot *spot_at(screen *screen, uint32_t id, bool bound) {
    ll_vec_cover(&screen->spots, id);
    assert_int_equal(screen->spots.items[id].guid[0] != 0, bound);
    return &screen->spots.items[id];
}

static void take_binding(screen *screen, const char **at) {
    spot *bound = spot_at(screen, take_word(at), false);
    uint16_t length;
    take(at, &length, sizeof length);
    assert_in_range(length, 1, sizeof bound->guid - 1);
    take(at, bound->guid, length);
}

static void take_position(screen *screen, const char **at) {
    uint32_t word = take_word(at);
    float *position = spot_at(screen, word % (1U << ID_BITS), true)->matrix[COLUMNS - 1];
    assert_true(word >> ID_BITS);
    for (int axis = 0; axis < AXES; axis++)
        if (word >> (ID_BITS + axis) & 1) take(at, &position[axis], sizeof(float));
}

static void take_definition(screen *screen, const char **at) {
    uint32_t look = take_word(at);
    uint32_t size = take_word(at);
    ll_vec_cover(&screen->looks, look);
    ll_text_free(&screen->looks.items[look]);
    ll_text_append(&screen->looks.items[look], *at, size);
    *at += size;
}

static void take_frame(screen *screen, const ll_text *frame) {
    assert_memory_equal(frame->data, "LLV1", 4);
    struct {
        uint32_t dropped, matrices, position_words, bound, dressed, defined;
    } counts;
    const char *at = frame->data + 24;
    take(&at, &counts, sizeof counts);
    for (uint32_t i = 0; i < counts.dropped; i++)
        *spot_at(screen, take_word(&at), true) = (spot){0};

    const char *bindings = at + (size_t)counts.matrices * 52 + (size_t)counts.position_words * 4;
    const char *later = bindings;
    for (uint32_t i = 0; i < counts.bound; i++)
        take_binding(screen, &later);
    for (uint32_t i = 0; i < counts.dressed; i++) {
        spot *dressed = spot_at(screen, take_word(&later), true);
        dressed->look = take_word(&later);
    }
    for (uint32_t i = 0; i < counts.defined; i++)
        take_definition(screen, &later);
    assert_ptr_equal(later, frame->data + frame->size);

    for (uint32_t i = 0; i < counts.matrices; i++) {
        spot *moved = spot_at(screen, take_word(&at), true);
        take(&at, moved->matrix, sizeof moved->matrix);
    }
    while (at < bindings)
        take_position(screen, &at);
    assert_ptr_equal(at, bindings);
}

void screen_read(screen *screen, const peer *peer) {
    LL_VEC_EACH (const ll_text, frame, &peer->frames)
        take_frame(screen, frame);
}

static const char *look_of(const screen *screen, const spot *shown) {
    return shown->look ? ll_text_string(&screen->looks.items[shown->look]) : "{}";
}

static const spot *find(const screen *screen, const char *guid) {
    LL_VEC_EACH (const spot, shown, &screen->spots)
        if (strcmp(shown->guid, guid) == 0) return shown;
    return NULL;
}

const char *screen_look(const screen *screen, const char *guid) {
    const spot *shown = find(screen, guid);
    return shown ? look_of(screen, shown) : NULL;
}

uint32_t screen_count(const screen *screen) {
    uint32_t count = 0;
    LL_VEC_EACH (const spot, shown, &screen->spots)
        count += shown->guid[0] != 0;
    return count;
}

void screen_compare(const screen *first, const screen *second) {
    assert_int_equal(screen_count(first), screen_count(second));
    LL_VEC_EACH (const spot, shown, &first->spots) {
        if (!shown->guid[0]) continue;
        assert_non_null(find(second, shown->guid));
        assert_memory_equal(shown->matrix, find(second, shown->guid)->matrix, sizeof shown->matrix);
        assert_string_equal(look_of(first, shown), screen_look(second, shown->guid));
    }
}

static void check_look(const screen *screen, const spot *shown, ll_world *world, ll_entity entity) {
    ll_value_writer writer = {.pool = ll_world_pool(world)};
    const ll_type_id *types = NULL;
    uint32_t count = ll_entity_types(world, entity, &types);
    ll_text json = {0};
    ll_write_begin_object(&json);
    for (uint32_t i = 0; i < count; i++) {
        const ll_type *type = ll_schema_type(ll_world_schema(world), types[i]);
        if (strcmp(type->name, "RenderMesh") == 0 || strcmp(type->name, "Spin") == 0 ||
            strcmp(type->name, "Gravity") == 0)
            ll_value_write(&writer, &type->value, ll_entity_get(world, entity, type->id),
                           ll_write_key(&json, type->name));
    }
    ll_write_end_object(&json);
    assert_string_equal(look_of(screen, shown), ll_text_string(&json));
    ll_text_free(&json);
}

void screen_check(const screen *screen, ll_world *world, float margin) {
    ll_error error;
    ll_query *in_view = ll_query_create(world, &(ll_query_desc){.all = {"LocalToWorld"}}, &error);
    uint32_t count = 0;
    LL_VEC_EACH (const spot, shown, &screen->spots) {
        if (!shown->guid[0]) continue;
        count++;
        ll_entity entity = ll_world_find(world, ll_guid_parse(shown->guid));
        assert_true(ll_query_matches(in_view, entity));
        const float *matrix = ll_entity_get(world, entity, ll_world_type(world, "LocalToWorld"));
        for (size_t column = 0; column < COLUMNS; column++)
            for (size_t axis = 0; axis < AXES; axis++)
                assert_true(fabsf(shown->matrix[column][axis] - matrix[column * 4 + axis]) <=
                            margin * (1 + fabsf(matrix[column * 4 + axis])));
        check_look(screen, shown, world, entity);
    }
    assert_int_equal(count, ll_query_count(in_view));
    ll_query_destroy(in_view);
}
