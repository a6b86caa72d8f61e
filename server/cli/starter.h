/* The project that `livelink init` writes. */
#ifndef LL_SERVER_CLI_STARTER_H
#define LL_SERVER_CLI_STARTER_H

typedef struct ll_starter_file {
    const char *name, *text;
} ll_starter_file;

extern const ll_starter_file ll_starter_files[]; /* Ended by a NULL name. */

#endif
