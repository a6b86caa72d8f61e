/* The baked entities that may differ from what a game holds. Only GUIDs are queued, each once, so
 * a game that stalls costs bounded memory and later gets the latest state. */
#ifndef LL_PROTOCOL_AGENDA_H
#define LL_PROTOCOL_AGENDA_H

#include "diff/link.h"
#include "protocol/games/ledger.h"

/* With more edited entities than this, the queue is given up for a survey. */
enum { LL_AGENDA_EDITED_MAX = 1 << 16 };

typedef struct ll_guid_queue {
    LL_VEC(ll_guid) guids;
    uint32_t head;
} ll_guid_queue;

typedef struct ll_agenda {
    ll_guid_queue edited; /* These go first. */
    ll_map queued;        /* What `edited` has, by ll_guid_key. */
    /* A survey looks at everything: what the game holds, then each object, parents first. */
    bool survey_owed;
    ll_guid_queue survey;
} ll_agenda;

void ll__agenda_add(ll_agenda *agenda, ll_guid guid);
void ll__agenda_add_changes(ll_agenda *agenda, const ll_text *change_set);
void ll__agenda_start_survey(ll_agenda *agenda, const ll_link *link, const ll_ledger *ledger,
                             bool with_templates);
uint32_t ll__agenda_count(const ll_agenda *agenda);
/* It must not be empty. A survey names objects, which may have additional entities. */
ll_guid ll__agenda_take(ll_agenda *agenda, bool *surveyed);
void ll__agenda_free(ll_agenda *agenda); /* Leaves it zeroed. */

#endif
