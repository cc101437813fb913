"""timers timer|ticker: one timer of a minute, or a tick each second."""

import asyncio
import itertools
import sys
import time

print("ready", end="", flush=True)
if sys.argv[1] == "timer":
    asyncio.run(asyncio.sleep(60))
    print("\rfired")
else:
    for ticks in itertools.count(1):
        time.sleep(1)
        print(f"\rticks {ticks}.", end="", flush=True)
