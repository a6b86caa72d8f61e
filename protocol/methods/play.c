/* Starting, pausing, stepping and stopping, and the player's keys. */
#include "protocol/methods/record.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

enum {
    STEP_TICKS_MAX = 1000000,
    SLICE_TICKS_MAX = 256,
    SPEED_MAX = 1000000,
};

static bool play_status(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll__write_play_status(call->service->link, &call->result);
    ll_write_end_object(&call->result);
    return true;
}

static uint64_t current_tick(const ll_call *call) {
    return ll_world_tick_count(ll_link_world(call->service->link));
}

static bool enter_state(ll_call *call, ll_play_state state, const char *command) {
    uint64_t tick = current_tick(call);
    ll__service_set_state(call->service, state);
    ll__record_play(call, command, tick);
    return play_status(call) && ll__call_await_streams(call);
}

static bool play_start(ll_call *call) {
    return enter_state(call, LL_PLAYING, "start");
}

static bool play_pause(ll_call *call) {
    return enter_state(call, LL_PAUSED, "pause");
}

static bool play_stop(ll_call *call) {
    if (!call->service->playback.active) return enter_state(call, LL_STOPPED, "stop");
    return ll__playback_seek(call->service, &(ll_seek){.line = 1}, &call->error) &&
           play_pause(call);
}

static bool end_step(ll_call *call, bool interrupted) {
    ll__streams_notice(call->service, LL_EVENT_HALTED);
    ll_write_begin_object(&call->result);
    ll__write_play_status(call->service->link, &call->result);
    if (interrupted) ll_write_bool(ll_write_key(&call->result, "interrupted"), true);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static bool step_slice(ll_call *call) {
    ll_service *service = call->service;
    if (call->began != service->play_commands) return end_step(call, true);
    uint64_t ticks = ll__param_count(call, "ticks", 1);
    uint64_t started = ll__service_now(service);
    for (uint32_t run = 0; call->progress < ticks; run++, call->progress++) {
        if (run == SLICE_TICKS_MAX || (run && ll__service_now(service) - started >= LL_SLICE_NS)) {
            service->stirred = true;
            return ll__call_wait(call, step_slice);
        }
        ll__service_tick(service);
    }
    return end_step(call, false);
}

static bool await_steps(ll_call *call) {
    if (call->began != call->service->play_commands) return end_step(call, true);
    if (call->service->steps.taken < call->progress) return ll__call_wait(call, await_steps);
    return end_step(call, false);
}

static bool ask_game_for_steps(ll_call *call) {
    ll_service *service = call->service;
    if (service->steps.began != call->began) service->steps.asked = service->steps.taken;
    service->steps.began = call->began;
    call->progress = service->steps.asked += ll__param_count(call, "ticks", 1);
    return await_steps(call);
}

static bool play_step(ll_call *call) {
    /* Not a command to pause: steps that overlap share the time, and their ticks add up. */
    ll_link_set_state(call->service->link, LL_PAUSED);
    ll__record_play(call, "step", current_tick(call));
    call->began = call->service->play_commands;
    return call->service->hosted ? ask_game_for_steps(call) : step_slice(call);
}

static bool play_speed(ll_call *call) {
    call->service->speed = ll__param_number(call, "speed", 1);
    return play_status(call) && ll__call_await_streams(call);
}

static bool play_timings(ll_call *call) {
    uint64_t ticks = ll__param_count(call, "ticks", LL_TIMED_TICKS_MAX);
    ll__timings_write(&call->service->timings, ticks, &call->result);
    return true;
}

static bool play_input(ll_call *call) {
    const ll_link *link = call->service->link;
    bool stopped = ll_link_state(link) == LL_STOPPED;
    if (!stopped && !ll__keys_input(call->service, call->session, ll__param_text(call, "key"),
                                    ll__param_flag(call, "down"), &call->error))
        return ll_error_at(&call->error, "/key");
    if (!stopped)
        ll__record_key(call->service, ll__param_text(call, "author"), ll__param_text(call, "key"),
                       ll__param_flag(call, "down"));
    ll_write_begin_object(&call->result);
    ll_write_uint(ll_write_key(&call->result, "tick"),
                  stopped ? 0 : ll_world_tick_count(ll_link_world(link)) + 1);
    ll_write_end_object(&call->result);
    return true;
}

static const ll_shape STATUS[] = {
    {LL_REQUIRED("state", STRING, "Whether time passes."), .values = ll__play_state_names},
    {LL_REQUIRED("tick", COUNT, "The last tick that was computed; 60 make a second.")},
    {LL_REQUIRED("revision", COUNT, "The scene's revision.")},
    {LL_OPTIONAL("interrupted", BOOL, "Another command ended this step early.")},
    {0},
};

static const ll_shape COMMAND_PARAMS[] = {LL_AUTHOR_PARAM, {0}};

static const ll_shape STEP_PARAMS[] = {
    {LL_OPTIONAL("ticks", COUNT, "How many; 1 if absent."), .max = STEP_TICKS_MAX},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape SPEED_PARAMS[] = {
    {LL_REQUIRED("speed", NUMBER, "1 is real time."), .min = 1.0 / SPEED_MAX, .max = SPEED_MAX},
    {0},
};

static const ll_shape TIMINGS_PARAMS[] = {
    {LL_OPTIONAL("ticks", COUNT, "How many of the latest; a minute's if absent."),
     .max = LL_TIMED_TICKS_MAX},
    {0},
};

static const ll_shape SPREAD[] = {
    {LL_REQUIRED("p50", NUMBER, "The median, in milliseconds.")},
    {LL_REQUIRED("p99", NUMBER, "The 99th percentile.")},
    {LL_REQUIRED("max", NUMBER, "The longest.")},
    {0},
};

static const ll_shape TIMINGS[] = {
    {LL_REQUIRED("ticks", COUNT, "How many were timed.")},
    {LL_REQUIRED("work", OBJECT, "From a tick's start to its end."), .members = SPREAD},
    {LL_REQUIRED("response", OBJECT, "From when it was due to its end."), .members = SPREAD},
    {0},
};

static const ll_shape INPUT_PARAMS[] = {
    {LL_REQUIRED("key", STRING, "A KeyboardEvent.code, such as \"Space\".")},
    {LL_REQUIRED("down", BOOL, "Pressed, or released.")},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape INPUT_RESULT[] = {
    {LL_REQUIRED("tick", COUNT, "When it takes effect; 0 while stopped, when it is ignored.")},
    {0},
};

const ll_method ll__play_methods[] = {
    {"play.start", "Starts or resumes play.", COMMAND_PARAMS, LL_OBJECT_OF(STATUS), play_start},
    {"play.pause", "Pauses, keeping the game's state.", COMMAND_PARAMS, LL_OBJECT_OF(STATUS),
     play_pause},
    {"play.stop", "Resets the live world to the bake, and the tick to 0.", COMMAND_PARAMS,
     LL_OBJECT_OF(STATUS), play_stop},
    {"play.status", "Tells whether the world is playing.", NULL, LL_OBJECT_OF(STATUS), play_status},
    {"play.step", "Runs some ticks, and leaves the world paused.", STEP_PARAMS,
     LL_OBJECT_OF(STATUS), play_step},
    {"play.speed", "Sets how fast time passes, live or in a recording.", SPEED_PARAMS,
     LL_OBJECT_OF(STATUS), play_speed},
    {"play.timings", "Tells how long the latest ticks of play took.", TIMINGS_PARAMS,
     LL_OBJECT_OF(TIMINGS), play_timings},
    {"play.input", "Presses or releases a key.", INPUT_PARAMS, LL_OBJECT_OF(INPUT_RESULT),
     play_input},
    {0},
};
