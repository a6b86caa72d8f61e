/* Replacing a module's code while the service runs. Only the program that holds the service can do
 * this: no method leads here. */
#ifndef LL_PROTOCOL_RELOAD_H
#define LL_PROTOCOL_RELOAD_H

#include "protocol/service.h"

/* Not while a recording is being played, whose link runs the same code. */
bool ll_service_can_reload(const ll_service *service);
/* On success nothing points into the old build any more. */
bool ll_service_reload(ll_service *service, const ll_module_build *build, uint32_t *converted,
                       ll_error *error);
/* As ll_link_set_module_fault, and tells subscribers. */
void ll_service_set_module_fault(ll_service *service, const char *name, const ll_error *fault);

#endif
