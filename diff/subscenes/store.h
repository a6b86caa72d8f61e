/* What subscenes ask of the machine: a folder of baked files, by their bare names. */
#ifndef LL_SUBSCENES_STORE_H
#define LL_SUBSCENES_STORE_H

#include "world/base/text.h"

typedef void ll_code_fn(void); /* Any function. */
typedef bool ll_wanted_fn(void *context, const char *name);

typedef struct ll_section_store {
    void *context;
    const char *folder; /* From the project root, for messages. */
    /* Appends a whole file. Any thread may call it. */
    bool (*read)(void *context, const char *name, ll_text *content, ll_error *error);
    /* Others see all of the file or none; it need not outlast a crash. If it is NULL, the folder is
     * only read. */
    bool (*write)(void *context, const char *name, const ll_text *content, ll_error *error);
    /* Removes files that are not wanted. It may spare those that another process could be using. */
    void (*sweep)(void *context, ll_wanted_fn *wanted, void *visitor);
    /* A hash of the build of the program or library that holds a function. */
    uint64_t (*identify)(ll_code_fn *code);
} ll_section_store;

/* Hears of each subscene, by its file, once it has been baked or found to be fresh. */
typedef struct ll_bake_progress {
    void (*tell)(void *context, const char *file, uint32_t done, uint32_t total, bool baked);
    void *context;
} ll_bake_progress;

#endif
