#!/usr/bin/env python3
"""Counts the + key, and logs all that it receives to $LOGS/NAME. With $BUG, its count goes wrong at 2."""
import os, re, signal, sys, termios, tty

log = open(os.path.join(os.environ["LOGS"], sys.argv[1]), "ab", buffering=0)
log.write(b"<start>" + sys.stdin.buffer.read())
terminal = os.open("/dev/tty", os.O_RDWR)
count = int(open("count").read()) if os.path.exists("count") else 0
row, line = 0, ""
MODES = "\x1b[?1049;1003;1006;1004;2004"


def draw():
    rows = [("> " if at == row else "  ") + name for at, name in enumerate(["fig", "plum", "pear"])]
    rows = [f"\x1b[1;32mcount={count}.\x1b[m", "Fruit", *rows, "", "[Save]", "text " + line[-40:]]
    os.write(terminal, ("\x1b]2;Counter\a\x1b[H" + "\x1b[K\r\n".join(rows) + "\x1b[J").encode())


def note(number, _):
    log.write(f"<signal {number} {tuple(os.get_terminal_size(terminal))}>".encode())
    draw()


signal.signal(signal.SIGWINCH, note)
signal.signal(signal.SIGINT, note)
usual = termios.tcgetattr(terminal)
tty.setraw(terminal, termios.TCSANOW)
os.write(terminal, (MODES + "h").encode())
draw()
while (data := os.read(terminal, 4096)) not in (b"", b"\x04"):
    log.write(data)
    for key in re.findall(r"\x1b\[[^@-~]*[@-~]|.", data.decode(errors="ignore"), re.S):
        row = max(0, min(2, row + (key == "\x1b[B") - (key == "\x1b[A")))
        if key == "+":
            count = 99 if count == 1 and os.environ["BUG"] else count + 1
            with open("count", "w") as file:
                file.write(str(count))
            print(f"now {count}.", flush=True)
        elif key == "\r" or key.isprintable():
            line = "" if key == "\r" else line + key
    draw()
os.write(terminal, (MODES + "l").encode())
termios.tcsetattr(terminal, termios.TCSANOW, usual)
sys.exit(count)
