#include "protocol/rpc/reading.h"

#include <string.h>

#include "world/base/vec.h"

/* `presence.set` and `unsubscribe` change only the caller's own session. */
static const char *const READING_METHODS[] = {
    "events.subscribe", "game.list",          "game.subscribe",    "play.status",
    "play.subscribe",   "play.timings",       "playback.status",   "presence.list",
    "presence.set",     "presence.subscribe", "project.list",      "record.list",
    "record.status",    "rpc.discover",       "scene.conflicts",   "scene.copy",
    "scene.explain",    "scene.get",          "scene.history",     "scene.info",
    "scene.inspect",    "scene.list",         "scene.locate",      "scene.problems",
    "scene.search",     "scene.subscribe",    "scene.unsaved",     "schema.list",
    "subscene.list",    "systems.list",       "timeline.get",      "timeline.subscribe",
    "unsubscribe",      "viewport.look",      "viewport.overlays", "viewport.subscribe",
    "world.archetypes", "world.differences",  "world.get",         "world.hash",
    "world.query",      "world.spawned",      "world.subscribe",   "world.verify",
};

bool ll__method_only_reads(const char *name) {
    for (size_t i = 0; i < LL_COUNT(READING_METHODS); i++)
        if (strcmp(READING_METHODS[i], name) == 0) return true;
    return false;
}
