/* The caller starts on a job at once, and waits only for workers that joined in: one that wakes
 * late, on a busy machine, delays nothing. */
#include "world/ecs/workers.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "livelink/base.h"

/* Enough to even out unequal work, and few enough that each is a long run through memory. */
enum { RANGES_PER_THREAD = 16 };

typedef struct job {
    ll__range_fn *run;
    void *context;
    uint32_t count, step;
    atomic_uint next;
} job;

struct ll__workers {
    pthread_mutex_t mutex; /* Guards the four fields below the conditions. */
    pthread_cond_t posted, finished;
    job *job; /* NULL when there is nothing left to take. */
    uint64_t jobs_posted;
    uint32_t busy;
    bool stopping;

    uint32_t count;
    pthread_t threads[];
};

static void take_ranges(job *job) {
    for (;;) {
        uint32_t first = atomic_fetch_add_explicit(&job->next, job->step, memory_order_relaxed);
        if (first >= job->count) return;
        uint32_t end = first + job->step;
        job->run(job->context, first, end < job->count ? end : job->count);
    }
}

static void *work(void *argument) {
    ll__workers *workers = argument;
    uint64_t jobs_seen = 0;
    pthread_mutex_lock(&workers->mutex);
    while (!workers->stopping) {
        job *job = workers->job;
        if (!job || jobs_seen == workers->jobs_posted) {
            pthread_cond_wait(&workers->posted, &workers->mutex);
            continue;
        }
        jobs_seen = workers->jobs_posted;
        workers->busy++;
        pthread_mutex_unlock(&workers->mutex);
        take_ranges(job);
        pthread_mutex_lock(&workers->mutex);
        if (--workers->busy == 0) pthread_cond_signal(&workers->finished);
    }
    pthread_mutex_unlock(&workers->mutex);
    return NULL;
}

ll__workers *ll__workers_create(uint32_t count) {
    ll__workers *workers = ll_alloc(sizeof *workers + count * sizeof(pthread_t));
    pthread_mutex_init(&workers->mutex, NULL);
    pthread_cond_init(&workers->posted, NULL);
    pthread_cond_init(&workers->finished, NULL);

    /* Signals sent to the process are for the host's own threads. Faults stay where they occur. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    while (workers->count < count &&
           pthread_create(&workers->threads[workers->count], NULL, work, workers) == 0)
        workers->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return workers;
}

void ll__workers_destroy(ll__workers *workers) {
    if (!workers) return;
    pthread_mutex_lock(&workers->mutex);
    workers->stopping = true;
    pthread_mutex_unlock(&workers->mutex);
    pthread_cond_broadcast(&workers->posted);
    for (uint32_t i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->posted);
    pthread_mutex_destroy(&workers->mutex);
    ll_free(workers);
}

void ll__workers_run(ll__workers *workers, uint32_t count, ll__range_fn *run, void *context) {
    job job = {run, context, count, .step = 1 + count / ((workers->count + 1) * RANGES_PER_THREAD)};
    pthread_mutex_lock(&workers->mutex);
    workers->job = &job;
    workers->jobs_posted++;
    pthread_mutex_unlock(&workers->mutex);
    pthread_cond_broadcast(&workers->posted);

    take_ranges(&job);

    pthread_mutex_lock(&workers->mutex);
    workers->job = NULL;
    while (workers->busy > 0)
        pthread_cond_wait(&workers->finished, &workers->mutex);
    pthread_mutex_unlock(&workers->mutex);
}
