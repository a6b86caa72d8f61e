#include "protocol/durability.h"

#include "protocol/state.h"
#include "world/base/error.h"

static bool await_sync(ll_call *call) {
    ll_sync_state state =
        ll_journal_progress(call->service->journal, call->journaled, &call->error);
    if (state == LL_SYNCING) return ll__call_wait(call, await_sync);
    return state == LL_SYNCED ||
           ll_error_prepend(&call->error, "this was done, but may not outlast a power cut: ");
}

bool ll__call_run(ll_call *call, ll_method_fn *part) {
    if (!call->service->desc.sync_always || part == await_sync) return part(call);
    const ll_journal *journal = call->service->journal;
    uint64_t before = ll_journal_position(journal);
    if (!part(call)) return false;
    if (ll_journal_position(journal) != before) call->journaled = ll_journal_position(journal);
    return call->resume || !call->journaled || await_sync(call);
}
