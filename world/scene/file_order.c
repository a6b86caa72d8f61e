/* The order of records in their file. Each has a number that rises through the file, so that any
 * two can be compared without a walk. */
#include "world/scene/model.h"

#define ORDER_STEP (UINT64_C(1) << 32)

/* Spreads out the records from `first` on. Widening the run until its room exceeds the square of
 * its length keeps the average cost logarithmic (Dietz and Sleator, 1987). */
static void renumber(ll_object *first, uint64_t base) {
    uint64_t count = 1;
    const ll_object *end = first->record.next;
    for (; end && end->record.order - base <= (count + 1) * (count + 1); end = end->record.next)
        count++;

    uint64_t step = end ? (end->record.order - base) / (count + 1) : ORDER_STEP;
    for (ll_object *each = first; each != end; each = each->record.next) {
        base += step < ORDER_STEP ? step : ORDER_STEP;
        each->record.order = base;
    }
}

void ll__file_insert(ll_object *object, ll_object *previous) {
    ll_document *document = object->document;
    ll_object *next = previous ? previous->record.next : document->first;
    object->record.previous = previous;
    object->record.next = next;
    *(previous ? &previous->record.next : &document->first) = object;
    *(next ? &next->record.previous : &document->last) = object;
    renumber(object, previous ? previous->record.order : 0);
}

void ll__file_remove(ll_object *object) {
    ll_document *document = object->document;
    ll_object *previous = object->record.previous;
    ll_object *next = object->record.next;
    *(previous ? &previous->record.next : &document->first) = next;
    *(next ? &next->record.previous : &document->last) = previous;
    object->record.previous = object->record.next = NULL;
}
