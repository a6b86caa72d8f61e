#include "server/modules/reloader.h"

#include <string.h>

#include "protocol/reload.h"

static void tell(const ll_reloader *reloader, const char *line) {
    if (reloader->notify) reloader->notify(reloader->context, line);
}

/* On success `library` is the one that is no longer needed. */
static bool swap_in(const ll_reloader *reloader, ll_module_file *file, ll_library *library,
                    ll_error *error) {
    ll_library old = file->library;
    if (strcmp(library->build.name, old.build.name) != 0)
        return ll_fail(error, LL_ERROR_INVALID, "it was named \"%s\" and is now \"%s\"",
                       old.build.name, library->build.name);
    if (library->build.hash == old.build.hash) {
        ll_service_set_module_fault(reloader->service, old.build.name, NULL);
        return true;
    }
    uint32_t converted = 0;
    if (!ll_service_reload(reloader->service, &library->build, &converted, error)) return false;
    file->library = *library;
    *library = old;
    reloader->modules->builds[file - reloader->modules->files] = file->library.build;

    ll_text line = {0};
    ll_text_printf(&line, "reloaded %s, and reconverted %u object%s", file->name.data, converted,
                   converted == 1 ? "" : "s");
    tell(reloader, line.data);
    ll_text_free(&line);
    return true;
}

static void reload(const ll_reloader *reloader, ll_module_file *file) {
    ll_library library;
    ll_error cause;
    if (ll_library_open(&library, file->path.data, &cause)) {
        bool done = swap_in(reloader, file, &library, &cause);
        ll_library_close(&library);
        if (done) return;
    }
    ll_error fault;
    ll_fail(&fault, cause.code, "cannot reload %s, so its last build runs on: %s", file->name.data,
            cause.message);
    ll_service_set_module_fault(reloader->service, file->library.build.name, &fault);
    tell(reloader, fault.message);
}

static void poll_files(uv_timer_t *timer) {
    const ll_reloader *reloader = timer->data;
    for (uint32_t i = 0; i < reloader->modules->count; i++) {
        ll_module_file *file = &reloader->modules->files[i];
        uint64_t before = file->seen;
        file->seen = ll_module_file_stamp(file);
        bool is_new = file->seen && file->seen == before && file->seen != file->tried;
        if (!is_new || !ll_service_can_reload(reloader->service)) continue;
        file->tried = file->seen;
        reload(reloader, file);
        reloader->wake(reloader->server);
    }
}

void ll_reloader_start(ll_reloader *reloader, uv_loop_t *loop) {
    if (!reloader->modules || reloader->modules->count == 0) return;
    uv_timer_init(loop, &reloader->timer);
    reloader->timer.data = reloader;
    uv_timer_start(&reloader->timer, poll_files, LL_RELOAD_POLL_MS, LL_RELOAD_POLL_MS);
}
