#include "world/ecs/vacancies.h"

enum { BITS = 64 };

static uint64_t bit(uint32_t number) {
    return UINT64_C(1) << number % BITS;
}

void ll__vacancies_add(ll__vacancies *vacancies, uint32_t index) {
    uint32_t word = index / BITS, group = word / BITS;
    ll_vec_cover(&vacancies->words, word);
    ll_vec_cover(&vacancies->groups, group);
    vacancies->words.items[word] |= bit(index);
    vacancies->groups.items[group] |= bit(word);
    if (vacancies->count++ == 0 || group < vacancies->first_group) vacancies->first_group = group;
}

bool ll__vacancies_have(const ll__vacancies *vacancies, uint32_t index) {
    return index / BITS < vacancies->words.count &&
           (vacancies->words.items[index / BITS] & bit(index)) != 0;
}

ll__index_run ll__vacancies_take(ll__vacancies *vacancies, uint32_t most) {
    while (!vacancies->groups.items[vacancies->first_group])
        vacancies->first_group++;
    uint64_t *group = &vacancies->groups.items[vacancies->first_group];
    uint32_t word = vacancies->first_group * BITS + (uint32_t)__builtin_ctzll(*group);
    uint64_t *bits = &vacancies->words.items[word];

    uint32_t first = (uint32_t)__builtin_ctzll(*bits);
    uint64_t in_use = ~(*bits >> first);
    uint32_t count = in_use ? (uint32_t)__builtin_ctzll(in_use) : BITS;
    if (count > most) count = most;
    *bits ^= UINT64_MAX >> (BITS - count) << first;
    if (!*bits) *group ^= bit(word);
    vacancies->count -= count;
    return (ll__index_run){word * BITS + first, count};
}

void ll__vacancies_free(ll__vacancies *vacancies) {
    ll_vec_free(&vacancies->words);
    ll_vec_free(&vacancies->groups);
    *vacancies = (ll__vacancies){0};
}
