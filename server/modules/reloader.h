/* Reloads each module when its file has been rebuilt, between two ticks. It polls, which unlike
 * watching also survives a build folder that is removed and made again. */
#ifndef LL_SERVER_MODULES_RELOADER_H
#define LL_SERVER_MODULES_RELOADER_H

#include <uv.h>

#include "livelink/game.h"
#include "protocol/service.h"
#include "server/modules/modules.h"

enum { LL_RELOAD_POLL_MS = 100 }; /* A file must also stay as it is for this long. */

typedef struct ll_reloader {
    ll_modules *modules; /* May be NULL. */
    ll_service *service;
    void (*wake)(void *server); /* The service has something to send. */
    void *server;
    ll_report_fn *notify; /* Hears how each attempt went. May be NULL. */
    void *context;
    uv_timer_t timer;
} ll_reloader;

/* Fill in the rest first. Its timer, if it needs one, is closed with the loop's other handles. */
void ll_reloader_start(ll_reloader *reloader, uv_loop_t *loop);

#endif
