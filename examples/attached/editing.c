/* All that it takes to make the game editable, besides three calls in main.c. */
#include "editing.h"

#include <stdlib.h>

static const char TYPES[] =
    "{\"Wall\": {},"
    " \"Coin\": {\"worth\": {\"type\": \"i32\", \"default\": 1, \"min\": 0}},"
    " \"Player\": {\"speed\": {\"type\": \"f32\", \"default\": 5, \"min\": 0}},"
    " \"Guard\": {\"speed\": {\"type\": \"f32\", \"default\": 3, \"min\": 0},"
    "  \"range\": {\"type\": \"f32\", \"default\": 2, \"min\": 0}}}";

/* Only what the edit touched is stored, so moving the player along x leaves their z alone. */
static const char *changed(void *game, const ll_client_change *change) {
    thing *it = game_find(game, change->guid);
    thing next = *it;
    for (thing_kind kind = 0; kind < KINDS; kind++)
        if (ll_client_value(change, KIND_NAMES[kind])) next.kind = kind;
    next.off = ll_client_value(change, "Disabled") != NULL;
    ll_client_read(change, "Translation/value/0", 0, &next.x);
    ll_client_read(change, "Translation/value/2", 0, &next.z);
    ll_client_read(change, "NonUniformScale/value/0", 1, &next.width);
    ll_client_read(change, "NonUniformScale/value/2", 1, &next.depth);
    ll_client_read(change, "RenderMesh/color/0", 1, &next.red);
    ll_client_read(change, "RenderMesh/color/1", 1, &next.green);
    ll_client_read(change, "RenderMesh/color/2", 1, &next.blue);
    ll_client_read(change, next.kind == GUARD ? "Guard/speed" : "Player/speed", 0, &next.speed);
    ll_client_read(change, "Guard/range", 0, &next.range);
    ll_client_read(change, "Coin/worth", 0, &next.worth);
    if (next.kind == PLAYER && next.speed > 20)
        return "over 20 m/s, the player passes through walls";
    *it = next;
    return NULL;
}

static const char *created(void *game, const ll_client_change *change) {
    if (game_find(game, change->guid)) return changed(game, change); /* From the level file. */
    thing *it = game_add(game, change->guid);
    const char *refusal = it ? changed(game, change) : "the level is full, or the id too long";
    if (it && refusal) game_remove(game, it);
    return refusal;
}

static const char *destroyed(void *game, const ll_client_change *change) {
    game_remove(game, game_find(game, change->guid));
    return NULL;
}

static void report(void *context, ll_client *client, const char *guid) {
    game *game = context;
    const thing *it = game_find(game, guid);
    ll_client_report_number(client, "Translation/value/0", it->x + it->offset);
    ll_client_report_number(client, "Translation/value/2", it->z);
    if (it->kind == PLAYER) ll_client_report_number(client, "Player/score", game->score);
    if (it->kind == COIN)
        ll_client_report_text(client, "Coin/state", it->taken ? "taken" : "there");
}

ll_client *editing_attach(game *game, const char *url) {
    ll_client *client = ll_client_attach(&(ll_client_desc){
        .name = "Coins",
        .url = url,
        .token = getenv("LIVELINK_TOKEN"),
        .types = TYPES,
        .any = KIND_NAMES,
        .context = game,
        .created = created,
        .changed = changed,
        .destroyed = destroyed,
        .report = report,
    });
    for (int i = 0; i < game->count; i++)
        ll_client_adopt(client, game->things[i].id);
    return client;
}
