"""Writes each code object of argparse to the file `tables`, as pylines takes
it, and prints the line that Python gives each of its instructions."""
import argparse
import dis


def lines_of(code):
    if hasattr(code, "co_lines"):
        for start, end, line in code.co_lines():
            yield from [line or 0] * ((end - start) // 2)
        return
    starts, line = dict(dis.findlinestarts(code)), 0
    for offset in range(0, len(code.co_code), 2):
        line = starts.get(offset, line)
        yield line


def describe(code, tables):
    table = getattr(code, "co_linetable", None) or code.co_lnotab
    print(code.co_firstlineno, len(code.co_code), table.hex(" "), file=tables)
    print("".join(f"{line} " for line in lines_of(code)))
    for constant in code.co_consts:
        if hasattr(constant, "co_code"):
            describe(constant, tables)


with open(argparse.__file__, "rb") as source, open("tables", "w") as tables:
    describe(compile(source.read(), "argparse", "exec"), tables)
