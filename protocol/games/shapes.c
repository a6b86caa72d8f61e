#include "protocol/games/shapes.h"

#include "protocol/games/onlookers.h"
#include "protocol/methods/shapes.h"

enum { NAME_BYTES_MAX = 128, BATCH_CHANGES_MAX = 100000 };

#define SUBSCRIPTION \
    { LL_REQUIRED("subscription", COUNT, "The number that its notifications carry.") }

const ll_shape ll__game_attach_params[] = {
    {LL_REQUIRED("name", STRING, "The game's name, for people."), .max = NAME_BYTES_MAX},
    {LL_OPTIONAL("types", OBJECT, "Its component types, as a scene file declares them."),
     .of = LL_OBJECT_OF(NULL)},
    LL_TYPES_PARAM("any", "Send only entities that have one of these types."),
    {LL_OPTIONAL("includePrefab", BOOL, "Also send templates, which are tagged Prefab.")},
    {LL_OPTIONAL("limit", COUNT, "How many changes end a batch; 256 if absent."), .min = 1,
     .max = BATCH_CHANGES_MAX},
    {LL_OPTIONAL("resume", BOOL, "Send nothing until game.resume has said what the game holds.")},
    {0},
};

const ll_shape ll__game_attach_result[] = {
    SUBSCRIPTION,
    {LL_REQUIRED("revision", COUNT, "The scene's revision now.")},
    {LL_REQUIRED("declared", ARRAY, "The types that differed, and were written into the scene."),
     .of = &ll__string_shape},
    {0},
};

static const ll_shape HELD[] = {
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_OPTIONAL("name", STRING, "As the game last accepted it.")},
    {LL_OPTIONAL("components", OBJECT,
                 "As the game last accepted them. If absent, it is sent whole.")},
    {0},
};

const ll_shape ll__game_resume_params[] = {
    {LL_REQUIRED("entities", ARRAY, "Some or all of what the game holds."),
     .of = LL_OBJECT_OF(HELD)},
    {LL_OPTIONAL("more", BOOL, "Another call follows.")},
    {0},
};

static const ll_shape REJECTED[] = {
    {LL_REQUIRED("index", COUNT, "The change's place in the batch, from 0.")},
    {LL_REQUIRED("reason", STRING, "Why, for people.")},
    {0},
};

const ll_shape ll__game_ack_params[] = {
    {LL_REQUIRED("batch", COUNT, "From game.batch.")},
    {LL_OPTIONAL("rejected", ARRAY, "The changes that the game did not make."),
     .of = LL_OBJECT_OF(REJECTED)},
    {0},
};

const ll_shape ll__game_report_params[] = {
    {LL_REQUIRED("values", OBJECT, "By GUID, then by JSON Pointer into the entity."),
     .of = LL_OBJECT_OF(NULL)},
    {0},
};

static const char *const OPS[] = {"create", "set", "unset", "delete", NULL};
static const char *const STATES[] = {"syncing", "live", "stalled", NULL};

static const ll_shape REJECTION[] = {
    {LL_REQUIRED("op", STRING, "What the game was asked to do."), .values = OPS},
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_OPTIONAL("path", STRING, "For set and unset: a JSON Pointer into it.")},
    {LL_REQUIRED("reason", STRING, "The game's own words.")},
    {0},
};

static const ll_shape GAME[] = {
    {LL_REQUIRED("game", COUNT, "Its number, for as long as it stays attached.")},
    {LL_REQUIRED("name", STRING, "As it gave it.")},
    {LL_REQUIRED("state", STRING, "It is stalled when a batch has waited a second."),
     .values = STATES},
    {LL_REQUIRED("revision", COUNT, "It has answered every edit up to this one.")},
    {LL_REQUIRED("entities", COUNT, "How many it holds.")},
    {LL_REQUIRED("pending", COUNT, "Unanswered changes, and entities yet to be compared.")},
    {LL_REQUIRED("accepted", COUNT, "How many changes it has made since it attached.")},
    {LL_REQUIRED("rejected", COUNT, "How many rejections stand.")},
    {LL_REQUIRED("rejections", ARRAY, "Those of watched entities, then others up to about 100."),
     .of = LL_OBJECT_OF(REJECTION)},
    {LL_OPTIONAL("problem", STRING, "How the scene's types differ from the game's.")},
    {LL_REQUIRED("values", OBJECT, "What it reports of watched entities, as in game.report."),
     .of = LL_OBJECT_OF(NULL)},
    {0},
};

#define GAMES \
    { LL_REQUIRED("games", ARRAY, "Oldest first."), .of = LL_OBJECT_OF(GAME) }

const ll_shape ll__game_list_result[] = {GAMES, {0}};

const ll_shape ll__game_subscribe_params[] = {
    {LL_OPTIONAL("entities", ARRAY, "The GUIDs whose values games are to report."),
     .of = &ll__string_shape, .max = LL_GAME_WATCHED_MAX},
    {0},
};

/* --- Notifications --- */

static const ll_shape CHANGE[] = {
    {LL_REQUIRED("op", STRING, "What to do."), .values = OPS},
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_OPTIONAL("path", STRING, "For set and unset: a JSON Pointer into it.")},
    {LL_OPTIONAL("value", ANY, "For set, the leaf or component; for create, the entity.")},
    {0},
};

const ll_shape ll__game_batch_members[] = {
    SUBSCRIPTION,
    {LL_REQUIRED("batch", COUNT, "To give to game.ack.")},
    {LL_REQUIRED("revision", COUNT, "The scene's revision, from which its values come.")},
    {LL_REQUIRED("changes", ARRAY, "To make in order."), .of = LL_OBJECT_OF(CHANGE)},
    {LL_OPTIONAL("partial", BOOL, "More of the first state follows.")},
    {0},
};

const ll_shape ll__game_watched_members[] = {
    SUBSCRIPTION,
    {LL_REQUIRED("entities", ARRAY, "All the GUIDs whose values are wanted now."),
     .of = &ll__string_shape},
    {0},
};

const ll_shape ll__game_changed_members[] = {SUBSCRIPTION, GAMES, {0}};
