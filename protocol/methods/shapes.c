/* Shapes that several methods share. */
#include "protocol/methods/shapes.h"

#include "protocol/rpc/exchange.h"

static const ll_shape OPERATION[] = {
    {LL_REQUIRED(
        "op", STRING,
        "set, unset, create or delete; in a scene also move, duplicate, paste, revert, apply, "
        "makePrefab, newPrefab, put, declare, open or close.")},
    {LL_OPTIONAL("id", STRING, "The object or entity.")},
    {LL_OPTIONAL("path", STRING, "For set, unset, revert and apply: a JSON Pointer into it.")},
    {LL_OPTIONAL("value", ANY, "For set.")},
    {LL_OPTIONAL("name", STRING, "For create.")},
    {LL_OPTIONAL("parent", STRING, "For create, move and paste."), .nullable = true},
    {LL_OPTIONAL("prefab", STRING,
                 "For create: a file in a scene, a template in the world. For makePrefab and "
                 "newPrefab: the new file. For declare: a prefab that is to declare them.")},
    {LL_OPTIONAL("components", OBJECT, "For create: by type."), .of = LL_OBJECT_OF(NULL)},
    {LL_OPTIONAL("before", STRING, "For create and move: the sibling to go before."),
     .nullable = true},
    {LL_OPTIONAL("keepWorld", BOOL,
                 "For move (true if absent) and put: stay in place in the world.")},
    {LL_OPTIONAL("active", BOOL, "For create in a scene.")},
    {LL_OPTIONAL("mode", STRING, "For create in a scene: convert, stop or inject.")},
    {LL_OPTIONAL("ids", OBJECT,
                 "For duplicate and paste: a new id for each old one; random if absent."),
     .of = &ll__string_shape},
    {LL_OPTIONAL("objects", ARRAY, "For paste: as scene.copy gives them."),
     .of = LL_OBJECT_OF(NULL)},
    {LL_OPTIONAL("folder", STRING, "For paste: where their paths start, from the project root.")},
    {LL_OPTIONAL("text", STRING,
                 "For put: the entry's exact text. For newPrefab: the file's. For declare: that of "
                 "all the file's types.")},
    {LL_OPTIONAL("whole", BOOL, "For declare: the types are all that one file is to declare.")},
    {LL_OPTIONAL("object", OBJECT, "For put, in place of text: the entry.")},
    {LL_OPTIONAL("after", STRING, "For put: the entry to follow; null to be first."),
     .nullable = true},
    {LL_OPTIONAL("gap", STRING, "For put: the comma and space before a new entry.")},
    {LL_OPTIONAL("types", OBJECT, "For declare: as in a scene file; null removes one.")},
    {0},
};

static const ll_shape ENTITY[] = {
    {LL_REQUIRED("guid", STRING, "Its lasting name.")},
    {LL_REQUIRED("name", STRING, "Its name for people.")},
    {LL_REQUIRED("components", OBJECT, "By type."), .of = LL_OBJECT_OF(NULL)},
    {0},
};

static const ll_shape CHANGE[] = {
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_REQUIRED("path", STRING, "A JSON Pointer to a leaf, or to a whole component.")},
    {LL_OPTIONAL("old", ANY, "Absent if the component was added.")},
    {LL_OPTIONAL("new", ANY, "Absent if the component was removed.")},
    {0},
};

const ll_shape ll__changes_members[] = {
    {LL_REQUIRED("created", ARRAY, "Whole entities."), .of = &ll__entity_shape},
    {LL_REQUIRED("destroyed", ARRAY, "GUIDs."), .of = &ll__string_shape},
    {LL_REQUIRED("changed", ARRAY, "Leaf by leaf."), .of = LL_OBJECT_OF(CHANGE)},
    {0},
};

static const char *const SEVERITIES[] = {[LL_WARNING] = "warning", [LL_ERROR] = "error", NULL};

static const ll_shape PROBLEM[] = {
    {LL_REQUIRED("severity", STRING, "How bad it is."), .values = SEVERITIES},
    {LL_REQUIRED("message", STRING, "The cause.")},
    {LL_OPTIONAL("id", STRING, "The object that it is about.")},
    {LL_OPTIONAL("path", STRING, "A JSON Pointer into that object.")},
    {LL_OPTIONAL("file", STRING, "From the project root.")},
    {LL_OPTIONAL("line", COUNT, "From 1.")},
    {LL_OPTIONAL("column", COUNT, "From 1, in characters.")},
    {0},
};

const ll_shape ll__operation_shape = {.kind = LL_SHAPE_OBJECT, .members = OPERATION};
const ll_shape ll__entity_shape = {.kind = LL_SHAPE_OBJECT, .members = ENTITY};
const ll_shape ll__problem_shape = {.kind = LL_SHAPE_OBJECT, .members = PROBLEM};

void ll__write_problems(const ll_diagnostics *problems, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (ll_diagnostic, problem, &problems->list) {
        const ll_error *error = &problem->error;
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "severity"), SEVERITIES[problem->severity]);
        ll_write_string(ll_write_key(out, "message"), error->message);
        if (problem->object[0]) ll_write_string(ll_write_key(out, "id"), problem->object);
        if (error->path[0]) ll_write_string(ll_write_key(out, "path"), error->path);
        ll__write_place(error, out);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}
