/* One game's module at several points in its life, and several ways for it to be broken. A macro
 * picks the variant. */
#include <livelink/module.h>

#ifdef OTHER_ABI
#undef LL_ABI_VERSION
#define LL_ABI_VERSION 999
#endif

#if defined(NO_ENTRY)
int main(void) {
    return 0;
}
#elif defined(EMPTY)
LL_MODULE(game) {
}
#else

#if defined(RENAMED) || defined(MISNAMED) || defined(BAD_SYSTEM)
enum { FACTOR = 10 };

typedef struct car {
    const ll_string *name;
    double driven;
    float speed;
} car;

static const ll_field_desc CAR[] = {
    {LL_FIELD(car, name, LL_STRING), .initial = "\"new\""},
    {LL_FIELD(car, driven, LL_F64)},
#ifdef MISNAMED
    {LL_NAMED_FIELD("velocity", car, speed, LL_F32)},
#else
    {LL_NAMED_FIELD("velocity", car, speed, LL_F32), .was = "speed"},
#endif
    {0},
};
#else
enum { FACTOR = 1 };

typedef struct car {
    float speed, driven;
} car;

static const ll_field_desc CAR[] = {
    {LL_FIELD(car, speed, LL_F32)},
    {LL_FIELD(car, driven, LL_F32)},
    {0},
};
#endif

static void drive(const ll_tick *tick, ll_view *view) {
    (void)tick;
    car *cars = ll_view_write(view, 0);
    for (uint32_t i = 0; i < ll_view_count(view); i++)
        cars[i].driven += cars[i].speed * (float)FACTOR;
}

static bool park(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params, (void)result, (void)error;
    ll_entity a = ll_world_find(tick->world, ll_guid_parse("a"));
    ((car *)ll_entity_write(tick->world, a, ll_world_type(tick->world, "Car")))->driven = 0;
    return true;
}

static bool convert_depot(ll_convert *context, const void *size) {
    int32_t count = *(const int32_t *)size * FACTOR;
    ll_convert_add(context, ll_convert_self(context), "Bays", &count);
    return true;
}

static void add_counter(ll_module *module, const char *name, const char *field, uint32_t flags) {
    const ll_field_desc fields[] = {{.name = field, .kind = LL_I32}, {0}};
    ll_module_add_type(
        module,
        &(ll_type_desc){.name = name, .size = sizeof(int32_t), .fields = fields, .flags = flags});
}

void ll_no_such_function(void);

LL_MODULE(game) {
    ll_type_desc type = {.name = "Car", .size = sizeof(car), .fields = CAR};
    ll_system_desc system = {.name = "Drive", .query.all = {"Car"}, .each = drive};
#if defined(UNDEFINED)
    ll_no_such_function();
#elif defined(BAD_TYPE)
    type.name = "Spin";
#elif defined(BAD_SYSTEM)
    system.query.all[0] = "Cra";
#elif defined(DECLARED)
    type.name = "Spare";
#endif
    ll_module_add_type(module, &type);
    ll_module_add_system(module, &system);
    add_counter(module, "Depot", "size", LL_TYPE_AUTHORING_ONLY);
    add_counter(module, "Bays", "count", LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED);
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "Depot", .convert = convert_depot});
    if (FACTOR == 1)
        ll_module_add_method(module, &(ll_method_desc){.name = "Car.park",
                                                       .description = "Resets the distance.",
                                                       .run = park});
}
#endif
