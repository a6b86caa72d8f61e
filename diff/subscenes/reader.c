#include "diff/subscenes/reader.h"

#include <pthread.h>
#include <signal.h>
#include <sys/queue.h>

#include "diff/subscenes/depot.h"

struct ll_reading {
    uint64_t key;
    ll_text file;
    bool started, ready, sound;
    bool cancelled; /* While it was being read, so the thread frees it. */
    TAILQ_ENTRY(ll_reading) in_queue;
};

struct ll_reader {
    const ll_section_store *store;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool running, stopping;
    TAILQ_HEAD(, ll_reading) queue;
};

static void free_reading(ll_reading *reading) {
    ll_text_free(&reading->file);
    ll_free(reading);
}

/* With the lock, which it lets go of meanwhile. */
static void read_one(ll_reader *reader, ll_reading *reading) {
    ll_error ignored;
    TAILQ_REMOVE(&reader->queue, reading, in_queue);
    reading->started = true;
    pthread_mutex_unlock(&reader->lock);
    bool sound =
        ll_store_get(reader->store, LL_BAKED_SECTION, reading->key, &reading->file, &ignored);
    pthread_mutex_lock(&reader->lock);
    reading->sound = sound;
    reading->ready = true;
    if (reading->cancelled) free_reading(reading);
    pthread_cond_broadcast(&reader->changed);
}

static void *run(void *context) {
    ll_reader *reader = context;
    pthread_mutex_lock(&reader->lock);
    while (!reader->stopping) {
        if (TAILQ_EMPTY(&reader->queue))
            pthread_cond_wait(&reader->changed, &reader->lock);
        else
            read_one(reader, TAILQ_FIRST(&reader->queue));
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

/* Signals are the program's business, so the thread takes none. */
static bool start(ll_reader *reader) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&reader->thread, NULL, run, reader) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

ll_reader *ll_reader_create(const ll_section_store *store) {
    ll_reader *reader = ll_alloc(sizeof *reader);
    reader->store = store;
    pthread_mutex_init(&reader->lock, NULL);
    pthread_cond_init(&reader->changed, NULL);
    TAILQ_INIT(&reader->queue);
    return reader;
}

void ll_reader_destroy(ll_reader *reader) {
    if (!reader) return;
    pthread_mutex_lock(&reader->lock);
    reader->stopping = true;
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
    if (reader->running) pthread_join(reader->thread, NULL);
    pthread_cond_destroy(&reader->changed);
    pthread_mutex_destroy(&reader->lock);
    ll_free(reader);
}

ll_reading *ll_reading_begin(ll_reader *reader, uint64_t key) {
    ll_reading *reading = ll_alloc(sizeof *reading);
    reading->key = key;
    if (!reader->running) reader->running = start(reader);
    pthread_mutex_lock(&reader->lock);
    TAILQ_INSERT_TAIL(&reader->queue, reading, in_queue);
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
    return reading;
}

/* With no thread, taking it is what reads it. */
bool ll_reading_ready(ll_reader *reader, const ll_reading *reading) {
    pthread_mutex_lock(&reader->lock);
    bool ready = reading->ready || !reader->running;
    pthread_mutex_unlock(&reader->lock);
    return ready;
}

bool ll_reading_take(ll_reader *reader, ll_reading *reading, ll_text *file) {
    pthread_mutex_lock(&reader->lock);
    if (!reading->started) read_one(reader, reading);
    while (!reading->ready)
        pthread_cond_wait(&reader->changed, &reader->lock);
    pthread_mutex_unlock(&reader->lock);
    bool sound = reading->sound;
    *file = reading->file;
    ll_free(reading);
    return sound;
}

void ll_reading_cancel(ll_reader *reader, ll_reading *reading) {
    pthread_mutex_lock(&reader->lock);
    if (!reading->started) TAILQ_REMOVE(&reader->queue, reading, in_queue);
    if (reading->started && !reading->ready)
        reading->cancelled = true;
    else
        free_reading(reading);
    pthread_mutex_unlock(&reader->lock);
}
