#include "world/base/sort.h"

#include <stdlib.h>

static int compare_indexes(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void ll_sort_indexes(uint32_t *indexes, uint32_t count) {
    if (count) qsort(indexes, count, sizeof *indexes, compare_indexes);
}
