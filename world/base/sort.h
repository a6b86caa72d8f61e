/* Sorting that more than one part needs. */
#ifndef LL_BASE_SORT_H
#define LL_BASE_SORT_H

#include <stdint.h>

void ll_sort_indexes(uint32_t *indexes, uint32_t count); /* Rising. NULL will do for none. */

#endif
