// Clears and draws for ever, with a dialog that a key closes, and never sleeps. From its sixth frame it
// computes for 200 ms in the middle of each. With `ends` it draws one word there instead, and no more.
#include "common.h"

static void compute(int milliseconds) {
    fflush(stdout);
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;) {}
}

int main(int argc, char **argv) {
    start(argc, argv);
    raw();
    for (int frame = 1, is_open = 1;; frame++) {
        if (frame == 6 && has("ends")) break;
        printf(CLEAR "%s\n", frame < 6 ? "quick" : "slow");
        compute(frame < 6 ? 5 : 200);
        puts(is_open ? "item\nDIALOG" : "item");
        compute(5);
        if (key(0) && !has("broken")) is_open = 0;
    }
    printf(CLEAR "%s\n", has("broken") ? "Ended badly" : "Ended");
    for (fflush(stdout);;) key(0);
}
