/* Huge pages, where the system has them. The first touch of one costs a fraction of that of as many
 * small ones, and memory that is read at random no longer misses the TLB. */
#ifndef LL_BASE_PAGES_H
#define LL_BASE_PAGES_H

#include <stddef.h>

enum { LL_HUGE_PAGE_BYTES = 2 << 20 };

/* Asks for as many as lie wholly within some memory that is not touched yet. */
void ll_pages_prefer_huge(void *memory, size_t bytes);

/* Zeroed memory straight from the system, rounded up to whole huge pages. */
void *ll_pages_take(size_t bytes);
void ll_pages_give_back(void *memory, size_t bytes);

#endif
