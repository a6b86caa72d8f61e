/* A module is a function that declares types, converters, systems, methods and overlays. The
 * built-in features are modules, and use nothing but the headers in this folder. */
#ifndef LIVELINK_MODULE_H
#define LIVELINK_MODULE_H

#include "livelink/convert.h"
#include "livelink/overlay.h"
#include "livelink/systems.h"

LL_API_BEGIN

typedef struct ll_module ll_module;
typedef void ll_module_fn(ll_module *module);

/* Each copies its desc. The first bad declaration fails the loading of the module, with the cause.
 */
void ll_module_add_type(ll_module *module, const ll_type_desc *desc);
void ll_module_add_converter(ll_module *module, const ll_converter_desc *desc);
void ll_module_add_system(ll_module *module, const ll_system_desc *desc);
/* After the types and the system that it names. */
void ll_module_add_method(ll_module *module, const ll_method_desc *desc);
/* After its `type`. Overlays with one title share a switch. */
void ll_module_add_overlay(ll_module *module, const ll_overlay_desc *desc);

/* What LL_MODULE exports, as `ll_this_module`. The version comes first in every release. */
typedef struct ll_module_entry {
    uint32_t abi_version;
    const char *name;
    ll_module_fn *declare;
} ll_module_entry;

LL_API_END

#ifdef __cplusplus
#define LL_C_LINKAGE extern "C"
#else
#define LL_C_LINKAGE extern
#endif

/* Opens a module's function: LL_MODULE(game) { ll_module_add_type(module, ...); }
 *
 * In a shared library, that is all that `--module` needs. Linked into a program, it is the
 * ll_module_fn `game_module`. It runs again for each scene and each reload, so it should do nothing
 * but declare, and the same each time. */
#define LL_MODULE(name)                                                            \
    LL_C_LINKAGE __attribute__((visibility("hidden"))) ll_module_fn name##_module; \
    LL_C_LINKAGE __attribute__((weak, visibility("default")))                      \
    const ll_module_entry ll_this_module;                                          \
    const ll_module_entry ll_this_module = {LL_ABI_VERSION, #name, name##_module}; \
    void name##_module(__attribute__((unused)) ll_module *module)

#endif
