/* What the inspector can ask of the traffic. */
#include "world/features/traffic/flow.h"

typedef struct road_report {
    ll_guid road, leaves, joins;
    float length;
    uint32_t vehicles;
    float mean_speed;
} road_report;

typedef struct traffic_report {
    uint32_t vehicles;
    ll_list roads;
} traffic_report;

static const ll_field_desc road_report_fields[] = {
    {LL_FIELD(road_report, road, LL_ENTITY), .description = "The road."},
    {LL_FIELD(road_report, leaves, LL_ENTITY),
     .description = "The road that a ramp branches from."},
    {LL_FIELD(road_report, joins, LL_ENTITY), .description = "The road that its end runs into."},
    {LL_FIELD(road_report, length, LL_F32), .description = "Metres."},
    {LL_FIELD(road_report, vehicles, LL_U32), .description = "How many are on it."},
    {LL_NAMED_FIELD("meanSpeed", road_report, mean_speed, LL_F32),
     .description = "Metres a second."},
    {0},
};

static const ll_field_desc road_report_item = {
    .kind = LL_STRUCT, .size = sizeof(road_report), .fields = road_report_fields};

static const ll_field_desc report_fields[] = {
    {LL_FIELD(traffic_report, vehicles, LL_U32), .description = "How many are under way."},
    {LL_FIELD(traffic_report, roads, LL_LIST), .of = &road_report_item,
     .description = "Each road."},
    {0},
};

enum { STATE = 1 }; /* In the system's query. */

typedef struct census {
    const ll__network *network;
    road_report *roads;
} census;

static void count_vehicles(ll_view *view, void *context) {
    const census *taken = context;
    const ll_vehicle_state *states = ll_view_read(view, STATE);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        const ll__road *road = ll__network_find(taken->network, states[row].road);
        if (!road) continue;
        road_report *line = &taken->roads[road - taken->network->roads];
        line->mean_speed += (states[row].speed - line->mean_speed) / (float)++line->vehicles;
    }
}

/* With a network of its own, since roads may have been edited since the last tick. */
static bool report(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params;
    const ll__flow *flow = tick->state;
    traffic_report *out = result;
    ll__network network;
    if (!ll__network_init(&network, tick->world, error)) return false;
    ll__network_update(&network, tick->world);
    for (uint32_t i = 0; i < network.road_count; i++) {
        const ll__road *road = &network.roads[i];
        road_report *line = ll_list_push(&out->roads, sizeof *line);
        line->road = road->guid;
        line->length = road->length;
        if (road->source) line->leaves = road->source->guid;
        if (road->onward) line->joins = road->onward->guid;
    }
    out->vehicles = ll_query_count(flow->driving);
    ll_query_each(flow->driving, count_vehicles, &(census){&network, out->roads.items});
    ll__network_free(&network);
    return true;
}

static void destroy_vehicles(ll_view *view, void *context) {
    (void)context;
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        ll_commands_destroy(ll_view_commands(view), ll_view_guids(view)[row]);
}

static bool clear(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params, (void)result, (void)error;
    ll_query_each(((const ll__flow *)tick->state)->driving, destroy_vehicles, NULL);
    return true;
}

void ll__traffic_actions_module(ll_module *module) {
    ll_module_add_type(module, &(ll_type_desc){.name = "TrafficReport",
                                               .size = sizeof(traffic_report),
                                               .fields = report_fields,
                                               .flags = LL_TYPE_MESSAGE,
                                               .description = "The road network, and its load."});
    ll_module_add_method(
        module, &(ll_method_desc){.name = "Traffic.report",
                                  .description = "Lists the roads, their junctions and their load.",
                                  .system = "Traffic",
                                  .result = "TrafficReport",
                                  .run = report,
                                  .read_only = true});
    ll_module_add_method(
        module, &(ll_method_desc){.name = "Traffic.clear",
                                  .description = "Destroys every vehicle that is under way.",
                                  .system = "Traffic",
                                  .run = clear});
}
