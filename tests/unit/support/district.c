#include "tests/unit/support/district.h"

#include "diff/subscenes/streamer.h"
#include "tests/unit/support/memory_host.h"
#include "world/scene/save.h"

bool district_step(studio *s) {
    ll_arrivals arrivals;
    ll_error error;
    bool changed = ll_streamer_step(ll_link_streamer(s->link), LL_PACE_WAIT, &arrivals);
    if (!ll_world_validate(s->world, &error)) fail_msg("%s", error.message);
    return changed;
}

void district_settle(studio *s) {
    for (int steps = 0; district_step(s); steps++)
        assert_true(steps < 10000);
    assert_false(ll_streamer_busy(ll_link_streamer(s->link)));
}

void district_request(studio *s, const char *guid, bool loaded) {
    game_set(s, guid, "LoadRequest", loaded ? "{'loaded': true}" : "{'loaded': false}");
    district_settle(s);
}

void district_open(studio *s, const char *id) {
    author_edit(s, "{'op': 'open', 'id': '%s'}", id);
}

void district_close(studio *s, const char *id) {
    author_edit(s, "{'op': 'close', 'id': '%s'}", id);
}

void district_save(studio *s) {
    ll_save save;
    ll_error error;
    assert_true(ll_save_prepare(ll_link_scene(s->link), NULL, &save, &error));
    LL_VEC_EACH (const ll_save_file, file, &save.files)
        memory_host_put(s->host, file->path.text, file->content.data);
    ll_save_finish(ll_link_scene(s->link), &save, save.files.count);
}

void district_rewrite(studio *s, const char *path, const char *objects) {
    ll_text text = {0};
    ll_error error;
    studio_put_scene(s, path, objects);
    assert_true(s->host->read(s->host->context, path, &text, &error));
    author_write_asset(s, path, text.data);
    ll_text_free(&text);
}
