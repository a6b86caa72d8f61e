/* A journal's store with one file, in memory. */
#ifndef TESTS_SUPPORT_MEMORY_STORE_H
#define TESTS_SUPPORT_MEMORY_STORE_H

#include "diff/journal/store.h"

typedef struct memory_store {
    ll_journal_store store;
    ll_text content, kept; /* The journal, and the last one set aside. */
    ll_text said;          /* Its notices, a line each. */
    bool full;             /* Every write fails. */
    size_t largest;        /* The size that the journal has reached. */
} memory_store;

void memory_store_init(memory_store *memory);
void memory_store_free(memory_store *memory);

#endif
