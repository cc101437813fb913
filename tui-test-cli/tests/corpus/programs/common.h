// What the C programs share.
#define _GNU_SOURCE
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define CLEAR "\033[H\033[2J"

static int argument_count;
static char **arguments;

static void start(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
}

// Whether `word` is among the arguments.
static int has(const char *word) {
    for (int i = 1; i < argument_count; i++)
        if (!strcmp(arguments[i], word)) return 1;
    return 0;
}

static void raw(void) {
    struct termios mode;
    tcgetattr(0, &mode);
    cfmakeraw(&mode);
    mode.c_oflag |= OPOST;
    tcsetattr(0, TCSANOW, &mode);
}

// In milliseconds.
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

// The next key, or 0 after `wait` milliseconds. A negative wait has no end.
static char key(int wait) {
    struct pollfd input = {0, POLLIN, 0};
    char c = 0;
    if (wait >= 0 && poll(&input, 1, wait) < 1) return 0;
    if (read(0, &c, 1) == 0) exit(0);
    return c;
}

static char key_before(double deadline) {
    double left = deadline - now();
    return key(left > 0 ? left + 1 : 0);
}
