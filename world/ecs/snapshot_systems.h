/* The part of a snapshot that is in no component: what systems know, and events that wait. */
#ifndef LL_ECS_SNAPSHOT_SYSTEMS_H
#define LL_ECS_SNAPSHOT_SYSTEMS_H

#include "world/ecs/snapshot_words.h"

void ll__put_systems(ll__word_writer *writer, const ll_world *world);
/* Reads to the end, and restores every system. The entities must be in place. */
void ll__take_systems(ll__word_reader *reader, ll_world *world);

#endif
