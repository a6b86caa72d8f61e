/* The components of subscenes, which livelink/sections.h describes, and the system "Streaming",
 * which decides what sections are wanted. */
#ifndef LL_FEATURES_STREAMING_H
#define LL_FEATURES_STREAMING_H

#include "livelink/module.h"
#include "livelink/sections.h"

/* `LoadRequest`, on a section's entity or on a subscene's. The section's own counts first. */
typedef struct ll_load_request {
    bool loaded;
} ll_load_request;

void ll_streaming_module(ll_module *module);
void ll__streaming_system_module(ll_module *module);

#endif
