/* Warnings, and where in a file they are. None is stored: the few objects that have any are read
 * again when someone asks. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/pointer.h"
#include "world/scene/model.h"

bool ll__record_locate(const ll_object *holder, bool at_key, ll_error *error) {
    const ll__record *record = &holder->record;
    ll_error_in_file(error, holder->document->path.text);
    if (record->line == 0) return false;
    error->line = record->line;
    error->column = record->column;
    const char *at = ll_json_locate((ll_span){record->text, record->size}, error->path, at_key);
    ll_json_advance(record->text, at, &error->line, &error->column);
    return false;
}

static bool is_written(const cJSON *record, const char *path) {
    ll_pointer pointer;
    ll_error ignored;
    if (!ll_pointer_parse(&pointer, path, &ignored)) return false;
    for (uint32_t i = 0; record && i < pointer.count; i++)
        record = ll_json_step(record, pointer.steps[i]);
    return record != NULL;
}

/* The narrowest override that sets `path`, or else one that sets something below it. */
static const cJSON *find_override(const cJSON *overrides, const char *path) {
    const cJSON *above = NULL;
    const cJSON *below = NULL;
    for (const cJSON *each = overrides ? overrides->child : NULL; each; each = each->next) {
        if (ll_pointer_within(each->string, path)) below = each;
        if (ll_pointer_within(path, each->string) &&
            (!above || strlen(each->string) > strlen(above->string)))
            above = each;
    }
    return above ? above : below;
}

bool ll__path_in_record(const ll_scene *scene, const ll_object *object, ll_error *error) {
    if (!ll__source_of(object)) return true;
    ll__id buffer;
    const char *key = ll__override_key(scene, object, &buffer);
    cJSON *record = ll__record_parse(ll__holder(object));
    const cJSON *override =
        find_override(ll_json_member(ll_json_member(record, "overrides"), key), error->path);
    bool own = override || (!ll__instance_of(object) && is_written(record, error->path));
    if (override) {
        char rest[LL_POINTER_BYTES_MAX] = "";
        if (ll_pointer_within(error->path, override->string))
            ll_copy_text(rest, sizeof rest, error->path + strlen(override->string));
        ll_error_at(error, rest);
        ll_error_in_key(error, override->string);
        ll_error_in_key(error, key);
        ll_error_in_key(error, "overrides");
    }
    cJSON_Delete(record);
    return own;
}

/* Returns false if the place is inherited, and then finds it in the prefab. */
static bool locate(const ll_scene *scene, const ll_object *object, bool at_key, ll_error *error) {
    ll_error place = *error;
    const ll_object *writer = object;
    while (!ll__path_in_record(scene, writer, &place))
        writer = ll__source_of(writer);
    place.file[0] = '\0';
    ll__record_locate(ll__holder(writer), at_key, &place);
    ll_error_at(&place, error->path);
    *error = place;
    return writer == object;
}

void ll_scene_locate(const ll_scene *scene, const ll_object *object, ll_error *error) {
    locate(scene, object, false, error);
}

typedef struct inspection {
    const ll_scene *scene;
    const ll_object *object;
    ll_diagnostics *problems;
} inspection;

static void add_warning(const inspection *work, const ll_error *warning) {
    ll__id id;
    ll_diagnostics_add(work->problems, LL_WARNING,
                       ll_guid_spell(work->scene->pool, work->object->guid, id.text), warning);
}

/* What is inherited is reported once, on the prefab. */
static void report_content(void *context, const ll_error *warning) {
    const inspection *work = context;
    ll_error located = *warning;
    if (locate(work->scene, work->object, true, &located)) add_warning(work, &located);
}

static void report_misfit(void *context, const ll_error *error) {
    const inspection *work = context;
    ll_error located = *error;
    ll__id id;
    if (locate(work->scene, work->object, false, &located))
        ll_diagnostics_add(work->problems, LL_ERROR,
                           ll_guid_spell(work->scene->pool, work->object->guid, id.text), &located);
}

static void report_lost_overrides(const inspection *work, const cJSON *overrides) {
    for (const cJSON *member = overrides->child; member; member = member->next) {
        if (ll__override_source(work->scene, work->object, member->string)) continue;
        ll_error warning;
        ll_fail(&warning, LL_ERROR_INVALID,
                "these overrides are kept, but %s has no member \"%s\" to apply them to",
                ll__source_of(work->object)->document->name.text, member->string);
        ll_error_in_key(&warning, member->string);
        ll_error_in_key(&warning, "overrides");
        ll__record_locate(work->object, true, &warning);
        add_warning(work, &warning);
    }
}

static void report_stray(const inspection *work, const char *parent) {
    ll_error warning;
    ll_fail(&warning, LL_ERROR_INVALID,
            "the parent \"%s\" is no longer in its prefab, so this object hangs from the instance",
            parent);
    ll_error_at(&warning, "/parent");
    ll__record_locate(work->object, false, &warning);
    add_warning(work, &warning);
}

static void inspect(inspection *work) {
    const ll_object *object = work->object;
    if (object->odd_content)
        ll__content_inspect((ll_scene *)work->scene, object,
                            &(ll__warnings){report_content, work, report_misfit});
    if (!object->lost_overrides && !object->stray) return;
    cJSON *record = ll__record_parse(object);
    if (object->lost_overrides) report_lost_overrides(work, ll_json_member(record, "overrides"));
    if (object->stray) report_stray(work, ll_json_text(record, "parent"));
    cJSON_Delete(record);
}

void ll__object_problems(const ll_scene *scene, const ll_object *object, ll_diagnostics *problems) {
    if (problems->list.count >= LL_DIAGNOSTICS_MAX)
        problems->warnings++;
    else
        inspect(&(inspection){scene, object, problems});
}

void ll_scene_problems(const ll_scene *scene, ll_diagnostics *problems) {
    LL_VEC_EACH (ll_document *const, document, &scene->documents) {
        LL_VEC_EACH (const ll_diagnostic, warning, &(*document)->warnings.list) {
            ll_diagnostics_add(problems, LL_WARNING, NULL, &warning->error);
        }
    }
    ll__types_problems(scene, problems);
    ll__subscene_problems(scene, problems);
    LL_MAP_EACH (entry, &scene->troubled)
        ll__object_problems(scene, entry->pointer, problems);
}
