/* The system "Spawner". It first lists the spawners that owe copies, and then serves them in that
 * order, outside the walk, where it can instantiate in bulk. So a spawner among the new copies
 * waits for the next tick, by when its LocalToWorld says where it is. */
#include <float.h>
#include <math.h>

#include "livelink/sections.h"
#include "world/features/motion/motion.h"
#include "world/features/spawn/spawn.h"
#include "world/features/transform/transform.h"

enum { SPAWNER, STATE, MATRIX };
enum { ANGLE_SALT = 0x73706100, DISTANCE_SALT, MASS_SALT };

static const ll_query_desc spawners = {.all = {"Spawner"},
                                       .optional = {"SpawnerState", "LocalToWorld"}};

typedef struct spawning {
    ll_query *query;
    ll_type_id state_type, translation_type, parent_type, gravity_type;
} spawning;

/* A spawner that owes copies. Its values are copied, since spawning moves rows. */
typedef struct order {
    ll_entity entity, source;
    ll_spawner spawner;
    ll_spawner_state state;
    ll_vec3 centre;
    bool pressed;
} order;

typedef struct order_book {
    const ll_tick *tick;
    ll_list orders;
} order_book;

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t left_of(uint32_t limit, uint32_t used) {
    return limit - smaller(limit, used);
}

static uint32_t members_of(const ll_world *world, ll_entity source) {
    const ll_list *group = ll_entity_get(world, source, LL_TYPE_GROUP);
    return group && group->count ? group->count : 1;
}

static uint32_t room_in(const ll_world *world) {
    return left_of(LL_SPAWN_TOTAL_ENTITIES_MAX, ll_world_spawned_count(world));
}

/* --- Taking orders --- */

static ll_vec3 position_of(const ll_local_to_world *matrix) {
    return (ll_vec3){matrix->value.m[12], matrix->value.m[13], matrix->value.m[14]};
}

static void take_orders(ll_view *view, void *context) {
    order_book *book = context;
    const ll_world *world = book->tick->world;
    const ll_spawner *column = ll_view_read(view, SPAWNER);
    const ll_spawner_state *states = ll_view_read(view, STATE);
    const ll_local_to_world *matrices = ll_view_read(view, MATRIX);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        const ll_spawner *spawner = &column[row];
        ll_spawner_state state = states ? states[row] : (ll_spawner_state){0};
        bool pressed = ll_key_pressed(book->tick, ll_string_text(spawner->key));
        if (pressed)
            state.queued +=
                smaller(spawner->burst, left_of(LL_SPAWN_TOTAL_ENTITIES_MAX, state.queued));
        if (state.spawned >= spawner->count && state.queued == 0) continue;
        ll_entity source = ll_world_find(world, spawner->prefab);
        if (!source.generation || members_of(world, source) > room_in(world)) continue;
        ll_vec3 centre = matrices ? position_of(&matrices[row]) : (ll_vec3){0, 0, 0};
        *(order *)ll_list_push(&book->orders, sizeof(order)) =
            (order){ll_view_entities(view)[row], source, *spawner, state, centre, pressed};
    }
}

/* --- Making copies --- */

/* Evenly by area, which is what the square root is for. */
static ll_vec3 scatter(const ll_tick *tick, const order *order, ll_guid copy) {
    double sine;
    double cosine;
    ll_sincos_degrees(360.0 * ll_random(tick, copy, ANGLE_SALT), &sine, &cosine);
    double distance = order->spawner.radius * sqrt((double)ll_random(tick, copy, DISTANCE_SALT));
    return (ll_vec3){(float)(order->centre.x + distance * cosine), order->centre.y,
                     (float)(order->centre.z + distance * sine)};
}

static void set_up_copy(const ll_tick *tick, const order *order, ll_entity root, uint32_t index) {
    const spawning *system = tick->state;
    ll_guid guid = ll_entity_guid(tick->world, root);
    ll_translation translation = {scatter(tick, order, guid)};
    ll_entity_set(tick->world, root, system->translation_type, &translation);
    /* The game may name any entity as the prefab, and the position is in the world's space. */
    ll_entity_remove(tick->world, root, system->parent_type);
    ll_section_join(tick->world, root, order->entity);

    ll_gravity *body = ll_entity_write(tick->world, root, system->gravity_type);
    if (!body) return;
    body->mass = fminf(body->mass * (0.5F + ll_random(tick, guid, MASS_SALT)), FLT_MAX);
    body->delay += (float)index * order->spawner.interval;
}

/* Returns how many it made: all, or none if the world is full. */
static uint32_t make_copies(const ll_tick *tick, const order *order, uint32_t count) {
    if (count == 0) return 0;
    ll_entity *roots = ll_alloc(count * sizeof *roots);
    if (!ll_world_instantiate(tick->world, order->source, count, roots)) count = 0;
    for (uint32_t i = 0; i < count; i++)
        set_up_copy(tick, order, roots[i], order->state.index + i);
    ll_free(roots);
    return count;
}

/* `tick_limit` is the count of spawned entities at which this tick must stop. */
static uint32_t copies_that_fit(const ll_world *world, ll_entity source, uint32_t tick_limit) {
    uint32_t members = members_of(world, source);
    uint32_t spawned = ll_world_spawned_count(world);
    /* Rounded up, or a prefab larger than a tick's share would never be spawned. */
    uint32_t this_tick = (left_of(tick_limit, spawned) + members - 1) / members;
    return smaller(this_tick, room_in(world) / members);
}

static void serve(const ll_tick *tick, const order *order, uint32_t tick_limit) {
    const spawning *system = tick->state;
    ll_spawner_state state = order->state;
    uint32_t room = copies_that_fit(tick->world, order->source, tick_limit);
    if (room == 0 && !order->pressed) return;
    uint32_t counted = smaller(left_of(order->spawner.count, state.spawned), room);
    uint32_t extra = smaller(state.queued, room - counted);
    /* Stored first: it keeps a press that must wait, and a spawner that cannot take another
     * component would otherwise spawn for ever. */
    if (!ll_entity_set(tick->world, order->entity, system->state_type, &state)) return;
    if (!make_copies(tick, order, counted + extra)) return;

    state.spawned += counted;
    state.queued -= extra;
    bool done = state.spawned >= order->spawner.count && state.queued == 0;
    state.index = done ? 0 : state.index + counted + extra;
    ll_entity_set(tick->world, order->entity, system->state_type, &state);
}

/* --- The system --- */

static void run_spawners(const ll_tick *tick) {
    const spawning *system = tick->state;
    if (room_in(tick->world) == 0) return;
    uint32_t tick_limit = ll_world_spawned_count(tick->world) + LL_SPAWN_TICK_ENTITIES_MAX;
    order_book book = {.tick = tick};
    ll_query_each(system->query, take_orders, &book);
    const order *orders = book.orders.items;
    for (uint32_t i = 0; i < book.orders.count; i++)
        serve(tick, &orders[i], tick_limit);
    ll_list_free(&book.orders);
}

static void *create_state(ll_world *world, ll_error *error) {
    ll_query *query = ll_query_create(world, &spawners, error);
    if (!query) return NULL;
    spawning *system = ll_alloc(sizeof *system);
    *system = (spawning){.query = query,
                         .state_type = ll_world_type(world, "SpawnerState"),
                         .translation_type = ll_world_type(world, "Translation"),
                         .parent_type = ll_world_type(world, "Parent"),
                         .gravity_type = ll_world_type(world, "Gravity")};
    return system;
}

static void destroy_state(void *context) {
    spawning *system = context;
    ll_query_destroy(system->query);
    ll_free(system);
}

/* After the motion systems, so that a copy ends its first tick where it was put. */
void ll__spawner_system_module(ll_module *module) {
    ll_module_add_system(module, &(ll_system_desc){.name = "Spawner",
                                                   .after = {"Spin", "Bounce", "Gravity"},
                                                   .run = run_spawners,
                                                   .create = create_state,
                                                   .destroy = destroy_state});
}
