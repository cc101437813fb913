// Asks the terminal what it is, and only then turns echo off. No real terminal answers that soon.
// With `many` it asks 500 times in raw mode, and is blocked on each answer.
#include "common.h"

static void await_answer_with_echo_on(void) {
    struct termios mode;
    tcgetattr(0, &mode);
    mode.c_lflag &= ~ICANON;
    tcsetattr(0, TCSANOW, &mode);
    poll(&(struct pollfd){0, POLLIN, 0}, 1, -1);
}

int main(int argc, char **argv) {
    start(argc, argv);
    if (has("many")) raw();
    for (int left = has("many") ? 500 : 1; left > 0; left--) {
        printf("\033[c");
        fflush(stdout);
        if (has("broken") && has("many")) usleep(500000);
        else if (has("broken")) await_answer_with_echo_on();
        for (clock_t began = clock(); !has("many") && clock() - began < CLOCKS_PER_SEC / 2000;) {}
        raw();
        while (key(-1) != 'c') {}
    }
    puts("answered");
    fflush(stdout);
    key(-1);
}
