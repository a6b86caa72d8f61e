/* `world.changed`. For each entity that the subscriber knows, it keeps a hash of the name and of
 * each component as they were last sent, and sends those that differ. */
#include "protocol/streams/follower.h"
#include "protocol/streams/referrers.h"
#include "protocol/streams/streams.h"
#include "world/ecs/entity_json.h"

enum { BYTES_PER_WORK = 4 };

typedef struct digest {
    ll_type_id type;
    uint64_t hash;
} digest;

typedef struct sent_entity {
    uint64_t name_hash;
    digest *components; /* By rising type. */
    uint32_t count;
    ll_references references;
} sent_entity;

typedef struct world_stream {
    ll_follower follower;
    LL_VEC(sent_entity) sent; /* By seat. */
    ll_map referrers;
    ll_text created, updated, destroyed; /* The items of the next message's lists. */
    /* Scratch. */
    LL_VEC(uint64_t) targets;
    ll_text text;
} world_stream;

/* --- Digests --- */

static void note_target(void *context, const ll_field *field, void *part) {
    (void)field;
    world_stream *stream = context;
    uint64_t key = ll_guid_key(*(const ll_guid *)part);
    if (key) ll_vec_push(&stream->targets, key);
}

static const ll_type *type_of(const world_stream *stream, ll_type_id id) {
    return ll_schema_type(ll_world_schema(stream->follower.world), id);
}

static void write_value(const world_stream *stream, ll_entity entity, ll_type_id id, ll_text *out) {
    const ll_world *world = stream->follower.world;
    ll_value_writer writer = ll_world_value_writer(world);
    ll_value_write(&writer, &type_of(stream, id)->value, ll_entity_get(world, entity, id), out);
}

/* Also adds what the component refers to to `targets`. */
static uint64_t hash_component(world_stream *stream, ll_entity entity, ll_type_id id) {
    const ll_field *field = &type_of(stream, id)->value;
    const void *value = ll_entity_get(stream->follower.world, entity, id);
    if (!field->refers) return ll_value_hash(field, value, type_of(stream, id)->shape);
    /* What the subscriber sees of a reference depends on its target, so go by the text. */
    ll_value_visit(field, (void *)value, LL_REFERENCE_KINDS, note_target, stream);
    ll_text_truncate(&stream->text, 0);
    write_value(stream, entity, id, &stream->text);
    return ll_hash_bytes(stream->text.data, stream->text.size);
}

static const digest *find_digest(const sent_entity *entity, ll_type_id type) {
    for (uint32_t i = 0; i < entity->count; i++)
        if (entity->components[i].type == type) return &entity->components[i];
    return NULL;
}

static bool same_digests(const sent_entity *a, const sent_entity *b) {
    bool same = a->name_hash == b->name_hash && a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->components[i].type == b->components[i].type &&
               a->components[i].hash == b->components[i].hash;
    return same;
}

static void keep_digests(sent_entity *sent, const sent_entity *now) {
    size_t size = now->count * sizeof(digest);
    if (now->count > sent->count) sent->components = ll_realloc(sent->components, size);
    if (size) memcpy(sent->components, now->components, size);
    sent->count = now->count;
    sent->name_hash = now->name_hash;
}

/* --- Messages --- */

static void write_update(world_stream *stream, ll_entity entity, const sent_entity *before,
                         const sent_entity *now) {
    const ll_world *world = stream->follower.world;
    ll_text *out = &stream->updated;
    char guid[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_world_pool(world), ll_entity_guid(world, entity), guid);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), guid);
    if (before->name_hash != now->name_hash)
        ll_write_string(ll_write_key(out, "name"), ll_string_text(ll_entity_name(world, entity)));
    ll_write_begin_object(ll_write_key(out, "components"));
    for (const digest *it = now->components; it < now->components + now->count; it++) {
        const digest *old = find_digest(before, it->type);
        if (old && old->hash == it->hash) continue;
        write_value(stream, entity, it->type, ll_write_key(out, type_of(stream, it->type)->name));
    }
    ll_write_end_object(out);
    ll_write_begin_array(ll_write_key(out, "removed"));
    for (uint32_t i = 0; i < before->count; i++) {
        ll_type_id type = before->components[i].type;
        if (!find_digest(now, type)) ll_write_string(out, type_of(stream, type)->name);
    }
    ll_write_end_array(out);
    ll_write_end_object(out);
}

static uint32_t show(ll_follower *follower, uint32_t seat, ll_entity entity, bool fresh) {
    world_stream *stream = (world_stream *)follower;
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    digest digests[LL_ENTITY_COMPONENTS_MAX];
    sent_entity now = {
        .name_hash = ll_blob_hash(ll_entity_name(follower->world, entity)),
        .components = digests,
        .count = ll__filter_select(&follower->filter, follower->world, entity, types),
    };
    stream->targets.count = 0;
    for (uint32_t i = 0; i < now.count; i++)
        digests[i] = (digest){types[i], hash_component(stream, entity, types[i])};

    ll_vec_cover(&stream->sent, seat);
    sent_entity *sent = &stream->sent.items[seat];
    ll__references_set(&stream->referrers, &sent->references, seat, stream->targets.items,
                       stream->targets.count);
    size_t size = stream->created.size + stream->updated.size;
    if (fresh) {
        ll_entity_write_json(follower->world, entity, types, now.count, &stream->created);
    } else if (!same_digests(sent, &now)) {
        write_update(stream, entity, sent, &now);
    }
    keep_digests(sent, &now);
    size_t written = stream->created.size + stream->updated.size - size;
    return 2 * (now.count + stream->targets.count) + (uint32_t)(written / BYTES_PER_WORK);
}

static uint32_t hide(ll_follower *follower, uint32_t seat) {
    world_stream *stream = (world_stream *)follower;
    sent_entity *sent = &stream->sent.items[seat];
    ll__references_set(&stream->referrers, &sent->references, seat, NULL, 0);
    ll_free(sent->components);
    *sent = (sent_entity){0};
    const char *guid = ll__roster_spell(&follower->roster, seat, ll_world_pool(follower->world));
    ll_write_string(&stream->destroyed, guid);
    return 1 + (uint32_t)(strlen(guid) / BYTES_PER_WORK);
}

static void move_list(ll_text *items, ll_text *out) {
    ll_write_begin_array(out);
    if (items->size) ll_text_append(out, items->data, items->size);
    ll_write_end_array(out);
    ll_text_free(items);
}

static void flush(ll_follower *follower, bool always) {
    world_stream *stream = (world_stream *)follower;
    if (!always && !stream->created.size && !stream->updated.size && !stream->destroyed.size)
        return;
    const ll_subscription *subscription = &follower->base;
    ll_text *out = ll__notification_begin(subscription, "world.changed");
    ll_write_uint(ll_write_key(out, "tick"), ll_world_tick_count(follower->world));
    ll_write_uint(ll_write_key(out, "revision"),
                  ll_link_revision(subscription->session->service->link));
    move_list(&stream->created, ll_write_key(out, "created"));
    move_list(&stream->updated, ll_write_key(out, "updated"));
    move_list(&stream->destroyed, ll_write_key(out, "destroyed"));
    if (follower->starting) ll_write_bool(ll_write_key(out, "partial"), true);
    ll__subscription_send(subscription, LL_MESSAGE_NOTIFICATION,
                          ll__notification_end(subscription));
}

static void presence(ll_follower *follower, ll_guid guid) {
    const world_stream *stream = (const world_stream *)follower;
    const ll_reference *reference = ll_map_get(&stream->referrers, ll_guid_key(guid));
    for (; reference; reference = reference->next)
        ll__follower_queue_seat(follower, reference->seat);
}

static void destroy(ll_follower *follower) {
    world_stream *stream = (world_stream *)follower;
    LL_VEC_EACH (sent_entity, sent, &stream->sent) {
        ll_free(sent->components);
        ll_free(sent->references.items);
    }
    ll_vec_free(&stream->sent);
    ll_map_free(&stream->referrers);
    ll_vec_free(&stream->targets);
    ll_text_free(&stream->text);
    ll_free(stream);
}

static const ll_mirror_kind MIRROR = {
    .show = show, .hide = hide, .flush = flush, .destroy = destroy, .presence = presence};

ll_subscription *ll__world_stream_open(ll_session *session, const ll_filter *filter,
                                       uint64_t period_ns) {
    world_stream *stream = ll_alloc(sizeof *stream);
    ll__follower_open(&stream->follower, session, &MIRROR, filter, period_ns);
    return &stream->follower.base;
}
