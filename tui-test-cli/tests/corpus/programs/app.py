"""A search box, a list that draws on a tick, or a save. The arguments say which, and how."""
import os
import select
import sys
import tty

words = sys.argv[1:]
broken = "broken" in words
query = ""


def show(*lines):
    os.write(1, ("\033[H\033[2Jready\r\n" + "".join(line + "\r\n" for line in lines)).encode())


def key():
    return os.read(0, 1).decode() or sys.exit()


def typed():
    global query
    query += key()
    show("> " + query, "apple", "banana", "cherry")


def filtered():
    found = [it for it in ("apple", "banana", "cherry") if query in it]
    show("> " + query, *found, *["Error: no index"] * broken)


def search():
    show("> ", "apple", "banana", "cherry")
    if "asyncio" in words:
        import asyncio

        loop = asyncio.new_event_loop()
        timers = []

        def on_key():
            typed()
            while timers:
                timers.pop().cancel()
            timers.append(loop.call_later(0.3, filtered))

        loop.add_reader(0, on_key)
        loop.run_forever()
    while True:
        typed()
        if not select.select([0], [], [], 0.3)[0]:
            filtered()


def listing():
    import asyncio

    keys = []

    async def tick():
        asyncio.get_running_loop().add_reader(0, lambda: keys.append(key()))
        shown = None
        while True:
            at = keys.count("j") * (2 if broken else 1)
            if at != shown:
                items = enumerate(["alpha", "beta", "gamma", "delta"])
                show(*[("> " if index == at else "  ") + it for index, it in items])
            shown = at
            await asyncio.sleep(0.1)

    asyncio.run(tick())


def quotes():
    print("Saved", count if broken else 2)


def Saved():
    raise ValueError(" ".join(["the journal has no room", "for another entry"]))


def save():
    show()
    key()
    if "thread" in words:
        import threading

        threading.Thread(target=quotes).start()
        key()
    if "quotes" in words:
        return quotes()
    if "frame" in words:
        return [Saved][0]() if broken else print("Saved")
    if "atexit" in words:
        import atexit

        atexit.register(print, "Saved")
        return broken and globals()["Sav" + "ed"]()
    print("Saved", flush=True)
    if "pauses" in words:
        import atexit

        atexit.register(key)
    if "usage" in words:
        import argparse

        argparse.ArgumentParser().error("no such option")
    if "long" in words and broken:
        raise ValueError("x" * 300_000)
    if "late" in words:
        select.select([], [], [], 0.2)
    if broken:
        raise ValueError(" ".join(["the journal has no room", "for another entry"]))


tty.setcbreak(0)
search() if "search" in words else listing() if "list" in words else save()
