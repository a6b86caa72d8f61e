/* The two kinds of `viewport.subscribe`. Each takes over a styler. The session owns the
 * subscription, and must have room for it. */
#ifndef LL_PROTOCOL_VIEWPORT_H
#define LL_PROTOCOL_VIEWPORT_H

#include "protocol/streams/subscription.h"
#include "protocol/viewport/lens.h"
#include "protocol/viewport/styler.h"

/* What a subscriber says of its camera. Those that are NULL stay as they were, except the lens. */
typedef struct ll_gaze {
    const ll_lens *lens;  /* NULL for an overview. */
    const cJSON *keep;    /* An array of GUIDs. */
    const cJSON *extents; /* Metres, by the name of a mesh. */
} ll_gaze;

/* Also takes over the filter, whose `components` are the styler's. With no gaze, nothing is culled.
 */
ll_subscription *ll__live_view_open(ll_session *session, ll_filter *filter, const ll_styler *styler,
                                    uint64_t period_ns, const ll_gaze *gaze);
ll_subscription *ll__editing_view_open(ll_session *session, const ll_styler *styler);

bool ll__live_view_culls(const ll_subscription *subscription); /* Of any kind. */
void ll__live_view_look(ll_subscription *subscription, const ll_gaze *gaze);
bool ll__live_view_has_looked(const ll_subscription *subscription); /* All that it saw is sent. */

#endif
