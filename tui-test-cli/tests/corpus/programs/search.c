// A search box that filters 300 ms after the last key. An argument says how it keeps that time.
#include "common.h"
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/timerfd.h>

static char query[64];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t typed = PTHREAD_COND_INITIALIZER;

static void draw(int filtered) {
    const char *fruit[] = {"apple", "banana", "cherry"};
    printf(CLEAR "ready\n> %s\n", query);
    for (int i = 0; i < 3; i++)
        if (!filtered || strstr(fruit[i], query)) puts(fruit[i]);
    if (filtered && has("broken")) puts("Error: no index");
    fflush(stdout);
}

static void type(char c) {
    strncat(query, &c, 1);
    draw(0);
}

static void *debounce(void *unused) {
    pthread_mutex_lock(&lock);
    for (size_t done = 0;;) {
        while (strlen(query) == done) pthread_cond_wait(&typed, &lock);
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += due.tv_nsec >= 700000000;
        due.tv_nsec = (due.tv_nsec + 300000000) % 1000000000;
        if (pthread_cond_timedwait(&typed, &lock, &due)) {
            done = strlen(query);
            draw(1);
        }
    }
}

static void on_alarm(int unused) { draw(1); }

int main(int argc, char **argv) {
    start(argc, argv);
    raw();
    draw(0);
    char c;
    if (has("poll"))
        for (int wait = -1;; wait = c ? 300 : -1) (c = key(wait)) ? type(c) : draw(1);
    if (has("tick"))
        // The kernel sees only the tick, and never the deadline.
        for (double due = 0;;) {
            if ((c = key(50))) type(c), due = now() + 300;
            if (due && now() >= due) draw(1), due = 0;
        }
    if (has("thread")) {
        pthread_t thread;
        pthread_create(&thread, NULL, debounce, NULL);
        while ((c = key(-1))) {
            pthread_mutex_lock(&lock);
            type(c);
            pthread_cond_signal(&typed);
            pthread_mutex_unlock(&lock);
        }
    }
    if (has("timerfd")) {
        int timer = timerfd_create(CLOCK_MONOTONIC, 0);
        struct pollfd both[] = {{0, POLLIN, 0}, {timer, POLLIN, 0}};
        for (long long ticks; poll(both, 2, -1) > 0;) {
            if (both[1].revents && read(timer, &ticks, 8) == 8) draw(1);
            if (!both[0].revents) continue;
            type(key(-1));
            timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 300000000}, NULL);
        }
    }
    if (has("setitimer")) {
        signal(SIGALRM, on_alarm);
        while ((c = key(-1))) {
            setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
            type(c);
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300000}, NULL);
        }
    }
    return 2;
}
