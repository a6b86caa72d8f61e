/* `events.raised`: what systems raise. Events last for one tick, so each subscription keeps them as
 * text until it may send, and counts those that it has no room for. */
#include <string.h>

#include "protocol/streams/streams.h"
#include "world/base/pool.h"
#include "world/ecs/events.h"
#include "world/schema/value_json.h"

enum { WAITING_BYTES_MAX = 1 << 20 };

typedef struct event_stream {
    ll_subscription base;
    cJSON *types; /* Names, since numbers do not outlast a scene. NULL: all. */
    ll_text waiting;
    uint64_t dropped;
} event_stream;

static void notice(ll_subscription *subscription, ll_event event) {
    (void)subscription, (void)event;
}

static bool caught_up(const ll_subscription *subscription) {
    const event_stream *stream = (const event_stream *)subscription;
    return !stream->waiting.size && !stream->dropped;
}

static uint64_t due(const ll_subscription *subscription) {
    return caught_up(subscription) ? LL_NEVER : 0;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)now_ns, (void)work;
    event_stream *stream = (event_stream *)subscription;
    ll_text *out = ll__notification_begin(subscription, "events.raised");
    ll_write_begin_array(ll_write_key(out, "events"));
    ll_text_append(out, ll_text_string(&stream->waiting), stream->waiting.size);
    ll_write_end_array(out);
    if (stream->dropped) ll_write_uint(ll_write_key(out, "dropped"), stream->dropped);
    ll_text_free(&stream->waiting);
    stream->dropped = 0;
    ll__subscription_send(subscription, LL_MESSAGE_NOTIFICATION,
                          ll__notification_end(subscription));
}

static void destroy(ll_subscription *subscription) {
    event_stream *stream = (event_stream *)subscription;
    cJSON_Delete(stream->types);
    ll_text_free(&stream->waiting);
    ll_free(stream);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_subscription *ll__event_stream_open(ll_session *session, const cJSON *types) {
    event_stream *stream = ll_alloc(sizeof *stream);
    ll__subscription_add(session, &stream->base, &KIND);
    stream->types = types ? cJSON_Duplicate(types, true) : NULL;
    return &stream->base;
}

/* --- Collecting --- */

static bool wants(const event_stream *stream, const ll_type *type) {
    for (const cJSON *name = stream->types ? stream->types->child : NULL; name; name = name->next)
        if (strcmp(name->valuestring, type->name) == 0) return true;
    return !stream->types;
}

/* An event is often about an entity that has just gone, which is still worth naming. */
static bool can_be_spelled(const void *pool, ll_guid guid) {
    char text[LL_GUID_BYTES_MAX];
    return ll_guid_spell(pool, guid, text)[0] != '\0';
}

static void collect_queue(event_stream *stream, const ll_world *world,
                          const ll_event_queue *queue) {
    const ll_pool *pool = ll_world_pool(world);
    ll_value_writer writer = {.pool = pool, .context = pool, .exists = can_be_spelled};
    ll_text *out = &stream->waiting;
    uint32_t kept = 0;
    for (; kept < queue->values.count && out->size < WAITING_BYTES_MAX; kept++) {
        ll_write_begin_object(out);
        ll_write_uint(ll_write_key(out, "tick"), ll_world_tick_count(world));
        ll_write_string(ll_write_key(out, "type"), queue->type->name);
        ll_value_write(&writer, &queue->type->value, ll_event_at(queue, kept),
                       ll_write_key(out, "value"));
        ll_write_end_object(out);
    }
    stream->dropped += queue->values.count - kept;
}

void ll__event_streams_collect(ll_service *service) {
    const ll_world *world = ll_link_world(service->link);
    const ll_event_queue *queues;
    uint32_t count = ll_world_event_queues(world, &queues);
    if (count == 0) return;
    LL_VEC_EACH (ll_session *, session, &service->sessions) {
        LL_VEC_EACH (ll_subscription *, subscription, &(*session)->subscriptions) {
            if ((*subscription)->kind != &KIND) continue;
            event_stream *stream = (event_stream *)*subscription;
            stream->dropped += ll_world_events_dropped(world);
            for (uint32_t i = 0; i < count; i++)
                if (wants(stream, queues[i].type)) collect_queue(stream, world, &queues[i]);
        }
    }
}
