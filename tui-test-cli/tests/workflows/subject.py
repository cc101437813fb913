"""A sound full-screen program, for explore and audit. Each argument gives it a fault."""
# `signal` would import `enum`, which takes as long as all the rest of a launch.
import _signal as signal, os, select, sys, termios, time, tty

faults = sys.argv[1:]
if not os.isatty(1) and "pipe" not in faults:
    sys.exit("this needs a terminal")
term = os.open("/dev/tty", os.O_RDWR)
first_mode = termios.tcgetattr(term)
page, count, name = "Home", 0, ""
wake, waker = os.pipe()
os.set_blocking(waker, False)
signal.set_wakeup_fd(waker)


def say(text):
    try:
        os.write(1, text.encode())
    except OSError:
        pass


def take():
    tty.setraw(term, termios.TCSANOW)
    mode = termios.tcgetattr(term)
    mode[3] |= termios.ISIG
    termios.tcsetattr(term, termios.TCSANOW, mode)
    say("\033[?1049h\033[?1000h\033[?1006h")


def restore():
    say("\033[?1000l\033[?1006l\033[?1049l")
    try:
        termios.tcsetattr(term, termios.TCSANOW, first_mode)
    except termios.error:
        pass


def leave(fault):
    if fault not in faults:
        restore()
    if child and fault + "_child" not in faults:
        child.kill()
        child.wait()
    os._exit(0)


def draw():
    colour = "\033[31m" if "no_color" in faults or not os.environ.get("NO_COLOR") else ""
    keys = {"Home": "s settings  q quit", "Settings": "M-n name  + more  esc back", "Name": "enter done"}
    say(f"\033[2J\033[H{colour}{page}\033[m ({count}) {name}\r\n{keys[page]}")


def measure(when):
    cols, rows = os.get_terminal_size(term)
    if "tiny_" + when in faults and cols < 8:
        raise ValueError("no room")
    if "huge_" + when in faults and cols * rows > 65535:
        raise OverflowError("too many cells")
    if "dialog" in faults and page == "Name" and rows < 6:
        raise IndexError("no row for the field")


def suspend(*_):
    if "ctrl_z" not in faults:
        restore()
    os.kill(os.getpid(), signal.SIGSTOP)
    take()


def interrupt(*_):
    if "raises" in faults:
        raise RuntimeError("interrupted")
    if not follows:
        leave("ctrl_c")


def press(key):
    global page, count, name, follows
    if "KEYS" in os.environ:
        with open(os.environ["KEYS"], "a") as log:
            log.write(key)
    if "paste" in faults and len(key) > 256:
        raise BufferError("too long")
    if "tab" in faults and key == "\t":
        raise LookupError("no next field")
    if page == "Name":
        page = "Settings" if key == "\r" else page
        name = (name + key)[-40:] if key.isprintable() else name
    elif (page, key) == ("Home", "q"):
        if "saves" in faults:
            open("saved", "w").close()
        leave("quit")
    elif (page, key) == ("Home", "z") and "hang" in faults:
        time.sleep(600)
    elif (page, key) == ("Home", "s"):
        page = "Settings"
    elif (page, key) == ("Settings", "\033n"):
        page = "Name"
    elif (page, key) == ("Settings", "\033"):
        page = "Home"
    elif (page, key) == ("Settings", "+"):
        count += 1
        if "hang" in faults:
            time.sleep(600)
    elif key == "z" and "timer" in faults:
        signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
        signal.alarm(4)
    elif key == "z" and "flaky" in faults and os.urandom(1)[0] < 128:
        raise KeyError("by chance")
    elif key == "z" and "letter" in faults:
        raise ValueError("no such command")
    elif key == "F" and "follows" in faults:
        follows = True
        select.select([wake], [], [])
        follows = False


if os.path.exists("saved"):
    raise EOFError("the saved file is empty")
child, follows = None, False
if any(fault.endswith("_child") for fault in faults):
    import subprocess
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
signal.signal(signal.SIGINT, interrupt)
signal.signal(signal.SIGTERM, lambda *_: "stays" in faults or leave("sigterm"))
signal.signal(signal.SIGHUP, lambda *_: "close" in faults or leave("close"))
signal.signal(signal.SIGTSTP, suspend)
signal.signal(signal.SIGWINCH, lambda *_: None)
if "slow" in faults:
    time.sleep(1.2)
measure("launch")
take()
say("\033[c")
if select.select([term], [], [], None if "no_replies" in faults else 0.5)[0]:
    os.read(term, 100)
draw()
timeout = 0 if "idle_cpu" in faults else 0.1 if "idle_redraw" in faults else None
while True:
    ready = select.select([term, wake], [], [], timeout)[0]
    if wake in ready:
        signals = os.read(wake, 100)
        if signal.SIGWINCH in signals:
            measure("resize")
        elif "no_redraw" in faults:
            continue
    elif ready:
        try:
            keys = os.read(term, 4096).decode(errors="ignore")
        except OSError:
            keys = ""
        if keys:
            press(keys)
        elif "close" in faults:
            time.sleep(600)
    elif timeout == 0:
        continue
    draw()
