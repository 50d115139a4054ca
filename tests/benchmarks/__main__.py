"""Run the benchmarks and print one Markdown table: `python -m tests.benchmarks [name ...]`.

A benchmark is a module bench_NAME.py here whose `measure()` returns a dict for each row, with
`work`, `ours_ms`, `target` and, optionally, `peer`, `peer_ms` and `note`. One that has `PARTS`
takes their names, as in `playing:cnn,network`.
"""

import argparse
import importlib
import os
import platform
import re
import sys
import traceback
from pathlib import Path

from tests.benchmarks.alone import measure_alone

HEADINGS = ["Work", "Chalkstep", "Peer", "Peer's time", "Ratio", "Target", "Note"]


def hardware():
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    processor = model[1] if model else platform.processor() or platform.machine()
    system = f"{platform.system()} {platform.machine()}"
    return f"{processor}, {os.cpu_count()} cores, {system}, Python {platform.python_version()}"


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cells(row):
    peer = ["", ""]
    if row.get("peer_ms") is not None:
        peer = [f"{figure(row['peer_ms'])} ms", f"{figure(row['peer_ms'] / row['ours_ms'])}×"]
    ours = f"{figure(row['ours_ms'])} ms"
    return [row["work"], ours, row.get("peer") or "", *peer, row["target"], row.get("note") or ""]


def table(rows):
    lines = [HEADINGS, ["---"] * len(HEADINGS), *map(cells, rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument(
        "names", nargs="*", help=f"any of {', '.join(known)}, or NAME:PART,PART; all by default"
    )
    asked = [name.removeprefix("bench_").split(":", 1) for name in parser.parse_args().names]
    if unknown := [name for name, *_ in asked if name not in known]:
        parser.error(f"no benchmark called {', '.join(unknown)}; there are {', '.join(known)}")
    rows, failed = [], []
    for name, *listed in asked or [[name] for name in known]:
        print(f"Measuring {name}", file=sys.stderr)
        try:
            benchmark = importlib.import_module(f"tests.benchmarks.bench_{name}")
            parts = listed[0].split(",") if listed else []
            if not set(parts) <= set(offered := getattr(benchmark, "PARTS", ())):
                parser.error(f"the parts of {name} are: {', '.join(offered) or 'none'}")
            rows += measure_alone(benchmark, parts)
        except Exception:  # noqa: BLE001 (keep the minutes of measurement that did work)
            traceback.print_exc()
            failed.append(name)
    print(f"{hardware()}\n\n{table(rows)}")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
