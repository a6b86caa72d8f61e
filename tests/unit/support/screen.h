/* What a subscriber to viewport frames knows. A frame that breaks the format fails the test. */
#ifndef TESTS_SUPPORT_SCREEN_H
#define TESTS_SUPPORT_SCREEN_H

#include "tests/unit/support/rig.h"

typedef struct screen screen;

/* Subscribes, with RenderMesh, Spin and Gravity as the look. `params` are further members. */
screen *screen_open(peer *peer, const char *params);
/* For one that the test subscribes itself. */
screen *screen_create(void);
void screen_close(screen *screen);
/* Takes in the peer's frames. Forget them before reading again. */
void screen_read(screen *screen, const peer *peer);
/* It must show the entities of `world` that are in view, and no others. Each number of
 * their matrices may be off by `margin` times one more than its size. */
void screen_check(const screen *screen, ll_world *world, float margin);
/* The look of an entity, as JSON; NULL if it is not shown. */
const char *screen_look(const screen *screen, const char *guid);
uint32_t screen_count(const screen *screen);
/* Both must show the same entities, with the same matrices and looks. */
void screen_compare(const screen *first, const screen *second);

#endif
