/* Box triggers. The system "Triggers", in LL_GROUP_END, raises `TriggerEnter` and `TriggerExit`
 * when a visitor's origin crosses a box. Visitors are the viewer and all that has `TriggerVisitor`.
 * The box has the tag `TriggerEntered` or `TriggerExited` until the system next runs, so every
 * other system sees it once; and `TriggerOccupied` while anyone is inside. */
#ifndef LL_FEATURES_TRIGGERS_H
#define LL_FEATURES_TRIGGERS_H

#include "livelink/module.h"

typedef struct ll_box_trigger {
    ll_vec3 center, size;
} ll_box_trigger;

/* Both `TriggerEnter` and `TriggerExit`. */
typedef struct ll_trigger_event {
    ll_guid trigger, visitor;
    bool viewer;
} ll_trigger_event;

typedef struct ll_trigger_settings {
    float margin;
    bool viewer;
} ll_trigger_settings;

void ll_triggers_module(ll_module *module);

#endif
