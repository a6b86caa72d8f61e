/* Contacts: Chipmunk's collision tests and solver, and what is carried from one tick to the next.
 */
#include <string.h>

#include "world/features/physics2d/simulation.h"

static const double SLOP_METRES = 0.005;  /* Of overlap that is left, so that contacts last. */
static const double OVERLAP_MENDED = 0.2; /* The part of the rest, in each tick. */
static const double BOUNCE_SPEED_MIN = 1; /* Metres a second; below it, things come to rest. */

/* Has Chipmunk start from each shape's first two points. Left to itself it starts from the line
 * between their centres, and finds no way out for two that share a centre. */
static const cpCollisionID START_FROM_POINTS = 0x00010100;

typedef struct impulse {
    uint64_t point; /* Chipmunk's hash of the edges that make it. */
    float normal, tangent;
} impulse;

/* Two parts that touch. It has no padding, since keyframes hold its bytes. */
typedef struct touch {
    ll__pair_key key;
    ll_guid a, b;
    impulse impulses[CP_MAX_CONTACTS_PER_ARBITER];
} touch;

typedef struct arbiter {
    cpArbiter solver;
    struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
    uint32_t touch;
} arbiter;

/* Goes through the last tick's touches, in step with this tick's. */
typedef struct finder {
    ll__contacts *contacts;
    const ll_tick *tick;
    const touch *earlier;
    uint32_t count, next;
} finder;

/* --- Events ---
 * They are about two bodies, however many of their parts touch. Those are neighbours in a list. */

static void announce(const finder *finder, const touch *touch, ll_contact2d contact) {
    ll_commands *commands = ll_tick_commands(finder->tick);
    if (touch->key.kind == LL__SOLID) {
        contact.a = touch->a;
        contact.b = touch->b;
        ll_commands_raise(commands, finder->contacts->contact_event, &contact);
        return;
    }
    bool a_triggers = touch->key.kind == LL__A_TRIGGERS;
    ll_trigger2d event = {contact.phase, a_triggers ? touch->a : touch->b,
                          a_triggers ? touch->b : touch->a};
    ll_commands_raise(commands, finder->contacts->trigger_event, &event);
}

static void announce_ends(const finder *finder) {
    const touch *now = finder->contacts->touches.items;
    uint32_t at = 0, count = finder->contacts->touches.count;
    for (uint32_t i = 0; i < finder->count; i++) {
        uint64_t bodies = finder->earlier[i].key.bodies;
        if (i > 0 && finder->earlier[i - 1].key.bodies == bodies) continue;
        while (at < count && now[at].key.bodies < bodies)
            at++;
        if (at == count || now[at].key.bodies != bodies)
            announce(finder, &finder->earlier[i], (ll_contact2d){.phase = LL_TOUCH_END});
    }
}

/* `finder->next` is where the pair is, or would be, among the earlier touches. */
static bool bodies_have_met(const finder *finder, uint64_t bodies) {
    const ll_list *touches = &finder->contacts->touches;
    uint32_t next = finder->next;
    return (touches->count && ((touch *)touches->items)[touches->count - 1].key.bodies == bodies) ||
           (next < finder->count && finder->earlier[next].key.bodies == bodies) ||
           (next > 0 && finder->earlier[next - 1].key.bodies == bodies);
}

/* --- Finding --- */

static const touch *find_earlier(finder *finder, const ll__pair_key *key) {
    for (; finder->next < finder->count; finder->next++) {
        int order = ll__pair_compare(&finder->earlier[finder->next].key, key);
        if (order >= 0) return order == 0 ? &finder->earlier[finder->next] : NULL;
    }
    return NULL;
}

static double closing_speed(const struct cpCollisionInfo *info) {
    cpBody *a = info->a->body, *b = info->b->body;
    double fastest = 0;
    for (int i = 0; i < info->count; i++)
        fastest =
            cpfmax(fastest, -normal_relative_velocity(a, b, cpvsub(info->arr[i].r1, a->p),
                                                      cpvsub(info->arr[i].r2, b->p), info->n));
    return fastest;
}

static void add_arbiter(ll__contacts *contacts, const struct cpCollisionInfo *info, double speed,
                        const touch *earlier) {
    arbiter *added = ll_list_push(&contacts->arbiters, sizeof *added);
    added->touch = contacts->touches.count - 1;
    cpArbiter *solver = &added->solver;
    solver->body_a = info->a->body;
    solver->body_b = info->b->body;
    solver->count = info->count;
    solver->n = info->n;
    solver->u = cpfsqrt(info->a->u * info->b->u);
    solver->e = speed > BOUNCE_SPEED_MIN ? cpfmax(info->a->e, info->b->e) : 0;
    solver->state = CP_ARBITER_STATE_NORMAL;
    for (int i = 0; i < info->count; i++) {
        struct cpContact *point = &added->points[i];
        point->r1 = cpvsub(info->arr[i].r1, solver->body_a->p);
        point->r2 = cpvsub(info->arr[i].r2, solver->body_b->p);
        point->hash = info->arr[i].hash;
        for (int k = CP_MAX_CONTACTS_PER_ARBITER; earlier && k-- > 0;) {
            if (earlier->impulses[k].point != point->hash) continue;
            point->jnAcc = earlier->impulses[k].normal;
            point->jtAcc = earlier->impulses[k].tangent;
        }
    }
}

/* The solver adds nothing times an impulse to it, which is not nothing if the impulse overflowed.
 */
static void hold_still(ll__actor *actor) {
    if (!actor->moving) actor->body = (cpBody){.p = actor->origin};
}

static void test_pair(finder *finder, const ll__pair *pair) {
    const cpShape *a = pair->a->shape, *b = pair->b->shape;
    struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
    bool concentric = cpveql(cpBBCenter(a->bb), cpBBCenter(b->bb));
    struct cpCollisionInfo info = cpCollide(a, b, concentric ? START_FROM_POINTS : 0, points);
    if (info.count == 0) return;
    hold_still(pair->a->actor);
    hold_still(pair->b->actor);

    const touch *earlier = find_earlier(finder, &pair->key);
    bool met = bodies_have_met(finder, pair->key.bodies);
    touch *added = ll_list_push(&finder->contacts->touches, sizeof *added);
    *added = (touch){.key = pair->key, .a = pair->a->actor->guid, .b = pair->b->actor->guid};
    double speed = closing_speed(&info);
    if (pair->key.kind == LL__SOLID) add_arbiter(finder->contacts, &info, speed, earlier);
    if (met) return;
    cpVect first = points[0].r1, last = points[info.count - 1].r2;
    announce(finder, added,
             (ll_contact2d){.phase = LL_TOUCH_BEGIN,
                            .point = ll__vec2(cpvlerp(first, last, 0.5)),
                            .normal = ll__vec2(info.a == a ? info.n : cpvneg(info.n)),
                            .speed = (float)speed});
}

void ll__contacts_find(ll__contacts *contacts, const ll_list *pairs, const ll_tick *tick) {
    ll_list spare = contacts->earlier;
    contacts->earlier = contacts->touches;
    contacts->touches = spare;
    contacts->touches.count = contacts->arbiters.count = 0;

    finder finder = {contacts, tick, contacts->earlier.items, .count = contacts->earlier.count};
    for (uint32_t i = 0; i < pairs->count; i++)
        test_pair(&finder, (const ll__pair *)pairs->items + i);
    announce_ends(&finder);

    arbiter *arbiters = contacts->arbiters.items;
    for (uint32_t i = 0; i < contacts->arbiters.count; i++) {
        arbiters[i].solver.contacts =
            arbiters[i].points; /* Now that the list has stopped moving. */
        cpArbiterPreStep(&arbiters[i].solver, tick->dt, SLOP_METRES, OVERLAP_MENDED);
    }
}

/* --- Solving --- */

static float keepable(double impulse) {
    return fabs(impulse) < FLT_MAX ? (float)impulse : 0;
}

void ll__contacts_solve(ll__contacts *contacts, uint32_t iterations) {
    arbiter *arbiters = contacts->arbiters.items;
    uint32_t count = contacts->arbiters.count;
    for (uint32_t i = 0; i < count; i++)
        cpArbiterApplyCachedImpulse(&arbiters[i].solver, 1);
    for (uint32_t pass = 0; pass < iterations; pass++)
        for (uint32_t i = 0; i < count; i++)
            cpArbiterApplyImpulse(&arbiters[i].solver);

    for (uint32_t i = 0; i < count; i++) {
        touch *kept = (touch *)contacts->touches.items + arbiters[i].touch;
        for (int k = 0; k < arbiters[i].solver.count; k++) {
            const struct cpContact *point = &arbiters[i].points[k];
            kept->impulses[k] =
                (impulse){point->hash, keepable(point->jnAcc), keepable(point->jtAcc)};
        }
    }
}

/* --- Keyframes --- */

const ll_blob *ll__contacts_save(const ll__contacts *contacts, ll_pool *pool) {
    return ll_blob_make(pool, contacts->touches.items, contacts->touches.count * sizeof(touch));
}

/* Any bytes will do as a touch: what comes of them is bounded like all that the solver gives. */
void ll__contacts_restore(ll__contacts *contacts, const ll_blob *saved) {
    contacts->touches.count = 0;
    size_t size = ll_blob_size(saved);
    for (size_t at = 0; size % sizeof(touch) == 0 && at < size; at += sizeof(touch))
        memcpy(ll_list_push(&contacts->touches, sizeof(touch)),
               (const char *)ll_blob_data(saved) + at, sizeof(touch));
}

void ll__contacts_free(ll__contacts *contacts) {
    ll_list_free(&contacts->touches);
    ll_list_free(&contacts->earlier);
    ll_list_free(&contacts->arbiters);
}
