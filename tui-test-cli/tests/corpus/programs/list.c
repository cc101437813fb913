// list TICK: a list under j and k, drawn only on a tick of so many milliseconds.
// With `spinner` or `clock` a key draws at once, and the tick moves the last line.
#include "common.h"

int main(int argc, char **argv) {
    const char *items[] = {"alpha", "beta", "gamma", "delta"};
    start(argc, argv);
    raw();
    int tick = atoi(argv[1]), stride = has("broken") ? 2 : !has("deaf"), at = 0, ticks = 0;
    int animated = has("spinner") || has("clock");
    for (double due = now() + tick;;) {
        printf("\033[Hready\n");
        for (int i = 0; i < 4; i++) printf("%c %s\n", i == at ? '>' : ' ', items[i]);
        if (has("spinner")) printf("%c", "|/-\\"[ticks % 4]);
        if (has("clock")) printf("up %04d", ticks);
        fflush(stdout);
        char c;
        while ((c = key_before(due))) {
            if (c == 'j' && at + stride < 4) at += stride;
            if (c == 'k' && at >= stride) at -= stride;
            if (animated) break;
        }
        if (!c) due = now() + tick, ticks++;
    }
}
