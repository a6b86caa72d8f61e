/* A module is a function that declares types, converters, systems and methods. The built-in
 * features are modules, and use nothing but the headers in this folder. */
#ifndef LIVELINK_MODULE_H
#define LIVELINK_MODULE_H

#include "livelink/convert.h"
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

LL_API_END

#endif
