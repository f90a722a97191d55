"""A job for the benchmarks, of the standard library's own Python: it parses,
prints and compares the sources of some modules."""
import argparse
import ast
import difflib
import json
import tarfile
import typing

for module in [argparse, difflib, tarfile, typing] * 25:
    with open(module.__file__, encoding="utf-8") as file:
        source = file.read()
    printed = ast.unparse(ast.parse(source))
    changes = difflib.unified_diff(source.split("\n"), printed.split("\n"))
    json.dumps([line.split() for line in changes], indent=1)
    ast.dump(ast.parse(printed), indent=1)
