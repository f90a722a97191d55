"""split.py MODE [MILLISECONDS]: of that CPU time, heavy takes three parts and
light one, each through burn. The mode says what calls them."""
import asyncio
import multiprocessing
import sys
import threading
import time

SECONDS = int(sys.argv[2]) / 1000 if len(sys.argv) > 2 else 0.4


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for number in range(5000): number * number  # noqa: E701 the hot line


def heavy():
    burn(SECONDS * 0.75)


def light():
    burn(SECONDS * 0.25)


def plain():
    heavy()
    light()


def at_once(start):
    workers = [start(target=heavy), start(target=light)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def threads():
    at_once(threading.Thread)


def fork():
    at_once(multiprocessing.get_context("fork").Process)


def spawn():
    at_once(multiprocessing.get_context("spawn").Process)


async def inner(work):
    await asyncio.sleep(0)
    work()


async def outer():
    await inner(heavy)
    await inner(light)


def coroutines():
    asyncio.run(outer())


def produce():
    yield heavy()
    yield light()


def relay():
    yield from produce()


def generators():
    list(relay())


def descend(depth):
    return descend(depth - 1) if depth else plain()


def recursion():
    descend(900)


class Größe:
    def __init__(self, work):
        work()


def classes():
    for _ in range(100):
        Größe(int)
    Größe(plain)


def extension():
    """One thread runs without the GIL, beside one that C calls back into."""
    import split_extension

    def native():
        split_extension.spin(SECONDS)

    thread = threading.Thread(target=native)
    thread.start()
    split_extension.call(plain)
    thread.join()


def generated():
    """Each code object is freed before the next, which takes its address."""
    for number in range(20):
        source = f"def made{number}(): burn(SECONDS / 20)\nmade{number}()"
        scope = {"burn": burn, "SECONDS": SECONDS}
        exec(compile(source, "<made>", "exec"), scope)
        scope.clear()


def forever():
    print("ready", flush=True)
    while True:
        plain()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
