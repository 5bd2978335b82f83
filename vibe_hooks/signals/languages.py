"""Tells a program's source from the output, documents and data that get committed beside it."""

from vibe_hooks.signals.files import extension

_SOURCE = frozenset(
    "py pyi pyx js jsx mjs cjs ts tsx mts vue svelte astro go rs c h cc cpp cxx hpp cu cs java kt "
    "kts scala groovy swift m mm dart zig nim rb php pl lua r jl f90 hs ml elm ex exs erl clj cljs "
    "el lisp scm fs sol sql sh bash zsh fish ps1 tf nix gd".split()
)
_DATA = ("csv", "tsv", "jsonl", "ndjson", "geojson", "dat")


def is_data(path: str) -> bool:
    """Its lines are records that a program wrote, so to replace them is no rework."""
    return extension(path) in _DATA


def is_source(path: str) -> bool:
    return extension(path) in _SOURCE
