"""Markdown output shared by the benchmarks."""


def verdict(met):
    return "met" if met else "MISSED"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def table(names, rows):
    header(*names)
    for cells in rows:
        row(*cells)
