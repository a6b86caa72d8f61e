/* A module, on the public API alone, whose converters show what conversion does.
 *
 *   Probe {reads, target, key, asset}  reads one thing about `target` (or itself), and gives
 *                                      Seen {text}. Survey does the same in the after phase.
 *   Maker {keys, group}                makes an additional entity for each key, with Mark {value}
 *                                      set to its place in the list, and may declare a group.
 *   Fragile {value, needs}             gives Mark {value} to itself and to "#part", and then fails
 *                                      if the value is negative, or `needs` has no Health. */
#ifndef TESTS_SUPPORT_PROBES_H
#define TESTS_SUPPORT_PROBES_H

#include "livelink/module.h"

typedef struct probe_mark {
    float value;
} probe_mark;

void probes_module(ll_module *module);

/* For a test's own converters: gives the object Seen {text}. */
void probes_report(ll_convert *context, const char *format, ...) LL_PRINTF(2, 3);
/* Adds a tag that is for authoring only, with one converter. */
void probes_add_tag(ll_module *module, const ll_converter_desc *converter);

/* --- Which converters ran. Texts last until the next call. --- */

void probes_note(ll_convert *context, const char *label); /* The label must last. */
void probes_listen(bool listening);                       /* Starting forgets earlier notes. */
void probes_forget(void);
const char *probes_ran(const ll_pool *pool); /* Sorted: "Maker@a Probe@b". */
const char *probes_order(void);              /* The labels alone, as they came. */

#endif
