/* The entity indexes that are free. The lowest go first, so entities that arrive together get
 * neighbouring indexes however long others have been coming and going, and every table by index is
 * then walked in order. Zeroed is empty. */
#ifndef LL_ECS_VACANCIES_H
#define LL_ECS_VACANCIES_H

#include "world/base/vec.h"

typedef struct ll__vacancies {
    LL_VEC(uint64_t) words;  /* A bit for each index. */
    LL_VEC(uint64_t) groups; /* A bit for each word that is not 0. */
    uint32_t count;
    uint32_t first_group; /* Those before it are 0. */
} ll__vacancies;

typedef struct ll__index_run {
    uint32_t first, count;
} ll__index_run;

void ll__vacancies_add(ll__vacancies *vacancies, uint32_t index); /* It is not there yet. */
bool ll__vacancies_have(const ll__vacancies *vacancies, uint32_t index);
/* Takes the lowest index, which there must be, and some that follow it: `most` at most, in all. */
ll__index_run ll__vacancies_take(ll__vacancies *vacancies, uint32_t most);
void ll__vacancies_free(ll__vacancies *vacancies);

#endif
