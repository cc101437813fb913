// frames ROWS COLS: clears and draws for ever, line by line, with a dialog that a key closes.
// It never rests, unless an argument says how.
#include "common.h"

int main(int argc, char **argv) {
    start(argc, argv);
    raw();
    setvbuf(stdout, NULL, _IOLBF, 0);
    int rows = atoi(argv[1]), cols = atoi(argv[2]), is_open = 1;
    char line[1000] = {0};
    memset(line, '.', cols);
    for (;;) {
        double began = now();
        printf(has("home") ? "\033[H\033[J" : CLEAR);
        for (int row = 0; row < rows; row++) puts(line);
        puts("item one\nitem two");
        if (has("stalls")) usleep(30000);
        if (has("stalls-long")) usleep(120000);
        if (is_open) puts("item DIALOG");
        char c = has("60fps") ? key_before(began + 16)
                 : has("stalls") ? key(30)
                 : has("stalls-long") ? key(120)
                                      : key(0);
        if (c && !has("broken")) is_open = 0;
    }
}
