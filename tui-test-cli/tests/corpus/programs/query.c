// Asks the terminal what it is, and only then turns echo off. No real terminal answers that soon.
// With `many` it asks 500 times in raw mode, and is blocked on each answer.
#include "common.h"

int main(int argc, char **argv) {
    start(argc, argv);
    if (has("many")) raw();
    for (int left = has("many") ? 500 : 1; left > 0; left--) {
        printf("\033[c");
        fflush(stdout);
        if (has("broken")) usleep(500000);
        for (clock_t began = clock(); !has("many") && clock() - began < CLOCKS_PER_SEC / 2000;) {}
        raw();
        while (key(-1) != 'c') {}
    }
    puts("answered");
    fflush(stdout);
    key(-1);
}
