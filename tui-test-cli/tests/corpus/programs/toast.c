// toast TIME: `s` shows a toast for so many milliseconds, and `d` dismisses it.
#include "common.h"

static void draw(const char *line) {
    printf(CLEAR "ready\n%s\n", line);
    fflush(stdout);
}

int main(int argc, char **argv) {
    start(argc, argv);
    raw();
    draw("");
    for (;;) {
        if (key(-1) != 's') continue;
        draw(has("broken") ? "Saved 0 files" : "Saved 2 files");
        draw(key(atoi(argv[1])) == 'd' && !has("broken") ? "dismissed" : "expired");
    }
}
