/* The method table. Each file of this folder holds its own rows, beside their functions: to add a
 * method, write the function and give it a row. */
#ifndef LL_PROTOCOL_TABLE_H
#define LL_PROTOCOL_TABLE_H

#include "protocol/rpc/call.h"

/* Each is ended by a zeroed row. */
extern const ll_method ll__scene_edit_methods[];
extern const ll_method ll__scene_browse_methods[];
extern const ll_method ll__selection_methods[];
extern const ll_method ll__listing_methods[];
extern const ll_method ll__scene_file_methods[];
extern const ll_method ll__conflict_methods[];
extern const ll_method ll__history_methods[];
extern const ll_method ll__explain_methods[];
extern const ll_method ll__world_methods[];
extern const ll_method ll__query_methods[];
extern const ll_method ll__divergence_methods[];
extern const ll_method ll__play_methods[];
extern const ll_method ll__record_methods[];
extern const ll_method ll__playback_methods[];
extern const ll_method ll__timeline_methods[];
extern const ll_method ll__presence_methods[];
extern const ll_method ll__archetype_methods[];
extern const ll_method ll__unsaved_methods[];
extern const ll_method ll__systems_methods[];
extern const ll_method ll__event_methods[];
extern const ll_method ll__subscription_methods[];
extern const ll_method ll__viewport_methods[];
extern const ll_method ll__game_methods[];
extern const ll_method ll__subscene_methods[];

/* What subscriptions send, each as an object that is named for its method. */
extern const ll_shape ll__notifications[];
extern const ll_shape ll__timeline_changed[], ll__presence_changed[];

/* One of the table's. The error suggests a name, which may be one that a module has added. */
const ll_method *ll__method_require(const ll_registry *registry, const char *name, ll_error *error);

#endif
