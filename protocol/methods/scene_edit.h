/* What every method that edits the scene shares. */
#ifndef LL_PROTOCOL_SCENE_EDIT_H
#define LL_PROTOCOL_SCENE_EDIT_H

#include "protocol/methods/shapes.h"
#include "protocol/rpc/call.h"

/* The one way in: edits the link and tells subscribers. */
bool ll__service_edit(ll_service *service, const ll_edit *edit, ll_edit_result *result,
                      ll_error *error);

/* Runs an edit under the call's LL_EDIT_PARAMS and tells subscribers. Writes LL_EDIT_RESULT into
 * the result's open object, and closes it. */
bool ll__run_edit(ll_call *call, ll_edit edit);

/* Writes a member that is an array, from the text of its items. */
void ll__write_items(const char *key, const ll_text *items, ll_text *out);

extern const ll_shape ll__disagreement_shape;

/* clang-format off */
#define LL_EDIT_PARAMS \
    LL_AUTHOR_PARAM, \
    {LL_OPTIONAL("label", STRING, "What the edit does, for people."), .max = LL_LABEL_BYTES_MAX}, \
    {LL_OPTIONAL("ifRevision", COUNT, "Refuse the edit unless the scene is at this revision.")}, \
    {LL_OPTIONAL("dryRun", BOOL, "Check and convert, but change nothing.")}, \
    {LL_OPTIONAL("gesture", STRING, "Shared by the edits of one drag."), .max = LL_LABEL_BYTES_MAX}

#define LL_EDIT_RESULT \
    {LL_REQUIRED("revision", COUNT, "The scene's revision now.")}, \
    {LL_REQUIRED("created", ARRAY, "An id for each create and duplicate."), \
     .of = &ll__string_shape}, \
    {LL_REQUIRED("converted", COUNT, "How many objects were reconverted.")}, \
    {LL_OPTIONAL("types", ARRAY, "The types that came, changed or went, if any."), \
     .of = &ll__string_shape}, \
    {LL_OPTIONAL("overwritten", ARRAY, "The game's values that the edit replaced, if any."), \
     .of = &ll__disagreement_shape}, \
    {LL_OPTIONAL("missed", ARRAY, "What the edit changed but the game had removed, if any."), \
     .of = &ll__disagreement_shape}, \
    {LL_OPTIONAL("problems", ARRAY, "Only when there are any."), .of = &ll__problem_shape}
/* clang-format on */
/* Fails a call whose `ops` were refused, naming the field that a bad value was meant for. */
bool ll__refuse_ops(const cJSON *ops, ll_error *error);

#endif
