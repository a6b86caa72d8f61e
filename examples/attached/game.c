#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const KIND_NAMES[] = {"Player", "Wall", "Coin", "Guard", NULL};

thing *game_find(game *game, const char *id) {
    for (int i = 0; i < game->count; i++)
        if (strcmp(game->things[i].id, id) == 0) return &game->things[i];
    return NULL;
}

thing *game_add(game *game, const char *id) {
    if (game->count == THINGS_MAX || strlen(id) >= ID_BYTES_MAX) return NULL;
    thing *added = &game->things[game->count++];
    *added = (thing){0};
    memcpy(added->id, id, strlen(id));
    return added;
}

void game_remove(game *game, thing *thing) {
    *thing = game->things[--game->count];
}

/* --- Playing --- */

static bool touches(const thing *a, const thing *b, thing_kind kind) {
    return b->kind == kind && !b->off && !b->taken &&
           2 * fabsf(a->x - b->x - b->offset) < a->width + b->width &&
           2 * fabsf(a->z - b->z) < a->depth + b->depth;
}

static int walls_touched(const game *game, const thing *player) {
    int count = 0;
    for (int i = 0; i < game->count; i++)
        count += touches(player, &game->things[i], WALL);
    return count;
}

/* A player may walk out of a wall that was put on top of them, but into none. */
static void slide(const game *game, const thing *player, float *axis, float distance) {
    int walls = walls_touched(game, player);
    float from = *axis;
    *axis += distance;
    if (walls_touched(game, player) > walls) *axis = from;
}

static void put_coins_back(game *game) {
    for (int i = 0; i < game->count; i++)
        game->things[i].taken = false;
}

static void meet_others(game *game, const thing *player) {
    bool collected = false;
    bool coins_left = false;
    for (thing *other = game->things; other < game->things + game->count; other++) {
        if (touches(player, other, COIN)) {
            other->taken = collected = true;
            game->score += (int)other->worth;
        }
        coins_left |= other->kind == COIN && !other->off && !other->taken;
        if (game->hurt <= 0 && touches(player, other, GUARD)) {
            game->score /= 2;
            game->hurt = 1;
        }
    }
    if (!collected || coins_left) return;
    game->round++;
    put_coins_back(game);
}

static void patrol(thing *guard, float seconds) {
    guard->offset += (guard->returning ? -guard->speed : guard->speed) * seconds;
    if (fabsf(guard->offset) < guard->range) return;
    guard->returning = guard->offset > 0;
    guard->offset = copysignf(guard->range, guard->offset);
}

void game_step(game *game, float right, float down, float seconds) {
    game->hurt = fmaxf(game->hurt - seconds, 0);
    for (thing *it = game->things; it < game->things + game->count; it++) {
        if (it->off) continue;
        if (it->kind == GUARD) patrol(it, seconds);
        if (it->kind != PLAYER) continue;
        slide(game, it, &it->x, right * it->speed * seconds);
        slide(game, it, &it->z, down * it->speed * seconds);
        meet_others(game, it);
    }
}

/* --- The level file --- */

static bool read_thing(game *game, char *line) {
    const char *kind = strtok(line, " \r\n");
    if (!kind) return true;
    const char *id = strtok(NULL, " ");
    thing *it = id ? game_add(game, id) : NULL;
    if (!it) return false;
    while (it->kind < KINDS && strcmp(KIND_NAMES[it->kind], kind) != 0)
        it->kind++;
    float *numbers[] = {&it->x,     &it->z,    &it->width, &it->depth, &it->red,
                        &it->green, &it->blue, &it->speed, &it->range, &it->worth};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const char *number = strtok(NULL, " \r\n");
        if (!number) return false;
        *numbers[i] = strtof(number, NULL);
    }
    return it->kind < KINDS;
}

bool game_load(game *game, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    bool read = true;
    for (char line[512]; read && fgets(line, sizeof line, file);)
        read = read_thing(game, line);
    fclose(file);
    return read;
}

bool game_save(const game *game, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    for (const thing *it = game->things; it < game->things + game->count; it++)
        if (!it->off)
            fprintf(file, "%s %s %g %g %g %g %g %g %g %g %g %g\n", KIND_NAMES[it->kind], it->id,
                    it->x, it->z, it->width, it->depth, it->red, it->green, it->blue, it->speed,
                    it->range, it->worth);
    return fclose(file) == 0;
}
