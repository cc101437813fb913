// Names each key that it reads, in raw mode. An argument says what goes wrong after the first.
#include "common.h"
#include <pthread.h>

int main(int argc, char **argv) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    start(argc, argv);
    raw();
    puts("ready");
    for (;;) {
        fflush(stdout);
        printf("got %c\n", key(-1));
        fflush(stdout);
        if (has("segfault")) *(volatile int *)0 = 1;
        if (has("slow")) usleep(300000);
        while (has("deadlock")) pthread_mutex_lock(&lock);
        while (has("sleep")) usleep(100000);
        while (has("spin")) {}
    }
}
