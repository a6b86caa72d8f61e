#include "server/saver.h"

#include <assert.h>

static void write_files(void *argument) {
    ll_saver *saver = argument;
    saver->written = ll_disk_save(saver->disk, saver->save, &saver->error);
    uv_async_send(&saver->finished);
}

static void report(ll_saver *saver) {
    bool whole = saver->written == saver->save->files.count;
    ll_error error = saver->error; /* The callback may start the next save. */
    saver->save = NULL;
    saver->saved(saver->context, saver->written, whole ? NULL : &error);
}

static void on_finished(uv_async_t *finished) {
    ll_saver *saver = finished->data;
    uv_thread_join(&saver->thread);
    report(saver);
}

void ll_saver_init(ll_saver *saver, uv_loop_t *loop) {
    uv_async_init(loop, &saver->finished, on_finished);
    saver->finished.data = saver;
}

void ll_saver_start(ll_saver *saver, const ll_save *save) {
    assert(!ll_saver_busy(saver));
    saver->save = save;
    saver->written = 0;
    int status = uv_thread_create(&saver->thread, write_files, saver);
    if (status == 0) return;
    ll_fail(&saver->error, LL_ERROR_FILE, "cannot start saving: %s", uv_strerror(status));
    report(saver);
}
