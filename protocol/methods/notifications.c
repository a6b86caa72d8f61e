/* The params of what subscriptions send, for `rpc.discover`. */
#include "protocol/games/shapes.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"

#define SUBSCRIPTION \
    { LL_REQUIRED("subscription", COUNT, "The number that subscribing returned.") }
#define REVISION \
    { LL_REQUIRED("revision", COUNT, "The scene's revision.") }
#define TICK \
    { LL_REQUIRED("tick", COUNT, "The last tick that was computed.") }

static const ll_shape SCENE_CHANGED[] = {
    SUBSCRIPTION,
    REVISION,
    {LL_REQUIRED("author", STRING, "Who made the edit.")},
    {LL_OPTIONAL("label", STRING, "As the edit gave it.")},
    {LL_OPTIONAL("gesture", STRING, "Shared by the edits of one drag.")},
    {LL_OPTIONAL("asset", STRING, "The file that was reloaded, from the scene's folder.")},
    {LL_OPTIONAL("types", ARRAY, "The types that came, changed or went: call schema.list again."),
     .of = &ll__string_shape},
    {LL_REQUIRED("ops", ARRAY, "With made-up ids filled in."), .of = &ll__operation_shape},
    {LL_REQUIRED("changes", OBJECT, "From the old bake to the new."),
     .members = ll__changes_members},
    {0},
};

static const ll_shape SCENE_OPENED[] = {
    SUBSCRIPTION,
    REVISION,
    {LL_REQUIRED("path", STRING, "From the project root.")},
    {0},
};

static const ll_shape UPDATE[] = {
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_OPTIONAL("name", STRING, "If it changed.")},
    {LL_REQUIRED("components", OBJECT, "By type, the whole of each that came or changed."),
     .of = LL_OBJECT_OF(NULL)},
    {LL_REQUIRED("removed", ARRAY, "The types that it lost."), .of = &ll__string_shape},
    {0},
};

static const ll_shape WORLD_CHANGED[] = {
    SUBSCRIPTION,
    TICK,
    REVISION,
    {LL_REQUIRED("created", ARRAY, "Entities that have come to match."), .of = &ll__entity_shape},
    {LL_REQUIRED("updated", ARRAY, "Entities that changed."), .of = LL_OBJECT_OF(UPDATE)},
    {LL_REQUIRED("destroyed", ARRAY, "GUIDs that are gone, or match no more."),
     .of = &ll__string_shape},
    {LL_OPTIONAL("partial", BOOL, "More of the first state follows.")},
    {0},
};

static const ll_shape PLAY_CHANGED[] = {
    SUBSCRIPTION,
    {LL_REQUIRED("state", STRING, "Whether time passes."), .values = ll__play_state_names},
    TICK,
    REVISION,
    {LL_REQUIRED("unsaved", BOOL, "There are edits that no file has.")},
    {0},
};

static const ll_shape EVENT[] = {
    {LL_REQUIRED("tick", COUNT, "The tick that it belongs to.")},
    {LL_REQUIRED("type", STRING, "As schema.list describes it.")},
    {LL_REQUIRED("value", OBJECT, "Its fields.")},
    {0},
};

static const ll_shape EVENTS_RAISED[] = {
    SUBSCRIPTION,
    {LL_REQUIRED("events", ARRAY, "By tick, then by type, then as they were raised."),
     .of = LL_OBJECT_OF(EVENT)},
    {LL_OPTIONAL("dropped", COUNT, "How many there was no room for since the last message.")},
    {0},
};

const ll_shape ll__notifications[] = {
    {LL_REQUIRED("scene.changed", OBJECT, "From scene.subscribe: an edit."),
     .members = SCENE_CHANGED},
    {LL_REQUIRED("scene.opened", OBJECT, "From scene.subscribe: read the scene again."),
     .members = SCENE_OPENED},
    {LL_REQUIRED("scene.problemsChanged", OBJECT,
                 "From scene.subscribe: the problems or conflicts may differ."),
     .members = LL_MEMBERS(SUBSCRIPTION, REVISION)},
    {LL_REQUIRED("world.changed", OBJECT, "From world.subscribe: the next step of a mirror."),
     .members = WORLD_CHANGED},
    {LL_REQUIRED("play.changed", OBJECT, "From play.subscribe: the state of play."),
     .members = PLAY_CHANGED},
    {LL_REQUIRED("events.raised", OBJECT, "From events.subscribe: what systems raised."),
     .members = EVENTS_RAISED},
    {LL_REQUIRED("timeline.changed", OBJECT, "From timeline.subscribe: what can be reached."),
     .members = ll__timeline_changed},
    {LL_REQUIRED("presence.changed", OBJECT, "From presence.subscribe: all who are here."),
     .members = ll__presence_changed},
    {LL_REQUIRED("game.batch", OBJECT,
                 "From game.attach: changes to make, and to answer by game.ack."),
     .members = ll__game_batch_members},
    {LL_REQUIRED("game.watched", OBJECT, "From game.attach: whose values to give to game.report."),
     .members = ll__game_watched_members},
    {LL_REQUIRED("game.changed", OBJECT, "From game.subscribe: the attached games."),
     .members = ll__game_changed_members},
    {0},
};
