/* `scene.changed` and `scene.opened`. Edits cannot be coalesced, so each is sent as it happens,
 * whatever the backlog. They are held only while the reply that names the subscription is. */
#include "protocol/methods/scene_edit.h"
#include "protocol/streams/streams.h"

enum { HELD_BYTES_MAX = 32 << 20 };

typedef struct scene_stream {
    ll_subscription base;
    LL_VEC(ll_text) held;
    size_t held_bytes;
} scene_stream;

static void drop_held(scene_stream *stream) {
    LL_VEC_EACH (ll_text, message, &stream->held)
        ll_text_free(message);
    ll_vec_free(&stream->held);
    stream->held_bytes = 0;
}

static void send_held(scene_stream *stream) {
    LL_VEC_EACH (ll_text, message, &stream->held)
        ll__subscription_send(&stream->base, LL_MESSAGE_NOTIFICATION, message);
    drop_held(stream);
}

/* Ends the notification that is being written. */
static void deliver(scene_stream *stream) {
    const ll_text *message = ll__notification_end(&stream->base);
    if (stream->base.announced) {
        send_held(stream);
        ll__subscription_send(&stream->base, LL_MESSAGE_NOTIFICATION, message);
        return;
    }
    ll_text copy = {0};
    ll_text_append(&copy, message->data, message->size);
    ll_vec_push(&stream->held, copy);
    stream->held_bytes += copy.size;
}

static void tell_opened(scene_stream *stream) {
    const ll_link *link = stream->base.session->service->link;
    ll_text *out = ll__notification_begin(&stream->base, "scene.opened");
    ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(link));
    ll_write_string(ll_write_key(out, "path"), ll_scene_path(ll_link_scene(link)));
    deliver(stream);
}

static void tell_changed(scene_stream *stream, const ll_text *members) {
    if (stream->held_bytes > HELD_BYTES_MAX) {
        /* Too much to hold: have the client read the scene afresh instead. */
        drop_held(stream);
        tell_opened(stream);
        return;
    }
    ll_text *out = ll__notification_begin(&stream->base, "scene.changed");
    ll_write_raw(out, members->data, members->size);
    deliver(stream);
}

/* What every subscriber's message has in common. */
static void write_members(const ll_scene_change *change, ll_text *out) {
    const ll_edit_result *edit = change->edit;
    ll_write_uint(ll_write_key(out, "revision"), edit->revision);
    ll_write_string(ll_write_key(out, "author"), change->author);
    if (change->label) ll_write_string(ll_write_key(out, "label"), change->label);
    if (change->gesture) ll_write_string(ll_write_key(out, "gesture"), change->gesture);
    if (change->asset) ll_write_string(ll_write_key(out, "asset"), change->asset);
    if (edit->types.size) ll__write_items("types", &edit->types, out);
    ll_write_raw(ll_write_key(out, "ops"), edit->ops.data, edit->ops.size);
    ll_write_raw(ll_write_key(out, "changes"), edit->changes.data, edit->changes.size);
}

static void tell_problems_changed(scene_stream *stream) {
    if (stream->held_bytes > HELD_BYTES_MAX) return;
    ll_text *out = ll__notification_begin(&stream->base, "scene.problemsChanged");
    ll_write_uint(ll_write_key(out, "revision"),
                  ll_link_revision(stream->base.session->service->link));
    deliver(stream);
}

static void notice(ll_subscription *subscription, ll_event event) {
    if (event == LL_EVENT_SCENE_OPENED) tell_opened((scene_stream *)subscription);
    if (event == LL_EVENT_FILES_CHECKED) tell_problems_changed((scene_stream *)subscription);
}

static bool caught_up(const ll_subscription *subscription) {
    return ((const scene_stream *)subscription)->held.count == 0;
}

static uint64_t due(const ll_subscription *subscription) {
    return caught_up(subscription) ? LL_NEVER : 0;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)now_ns;
    (void)work;
    send_held((scene_stream *)subscription);
}

static void destroy(ll_subscription *subscription) {
    drop_held((scene_stream *)subscription);
    ll_free(subscription);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_subscription *ll__scene_stream_open(ll_session *session) {
    scene_stream *stream = ll_alloc(sizeof *stream);
    ll__subscription_add(session, &stream->base, &KIND);
    return &stream->base;
}

bool ll__scene_stream_catch_up(ll_subscription *subscription, uint64_t since) {
    const ll_service *service = subscription->session->service;
    uint64_t now = ll_link_revision(service->link);
    if (!ll__recent_covers(&service->recent, since, now)) return false;
    for (uint64_t revision = since + 1; revision <= now; revision++)
        tell_changed((scene_stream *)subscription, ll__recent_at(&service->recent, revision));
    return true;
}

void ll__scene_streams_publish(ll_service *service, const ll_scene_change *change) {
    ll_text members = {0};
    write_members(change, &members);
    ll__recent_add(&service->recent, change->edit->revision, &members);
    LL_VEC_EACH (ll_session *, session, &service->sessions)
        LL_VEC_EACH (ll_subscription *, subscription, &(*session)->subscriptions)
            if ((*subscription)->kind == &KIND)
                tell_changed((scene_stream *)*subscription, &members);
    ll_text_free(&members);
}
