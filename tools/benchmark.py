"""Times cbg-paste against the script that an operator would write. Each side is a whole process. POSIX only.

python tools/benchmark.py [NAME...] [--size 0.1] [--every-command] [--inputs FOLDER]

The expert's script needs `pip install orjson`. The documents need LibreOffice and Chromium, which save them.
"""

import argparse
import importlib.util
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMAND = shutil.which("cbg-paste", path=Path(sys.executable).parent)
JQ = '.[].mapping[].message.content.parts[]? | strings | select(contains("CANON_STATE_DELTA")) | length'
API = "import sys, cbg_paste; cbg_paste.preflight(cbg_paste.check(sys.argv[1]))"

# name: the file's ending, the baseline's mode, and our command
WORK = {
    "export": (".json", "export", "scan"),
    "zipped_export": (".zip", "export", "scan"),
    "prose_export": (".json", "export", "scan"),
    "zipped_prose_export": (".zip", "export", "scan"),
    "seq_mentions": (".json", "export", "scan"),
    "mentions": (".json", "export", "scan"),
    "huge_conversation": (".json", "export", "scan"),
    "one_paste": (".json", "bare", "check"),
    "labelled_paste": (".txt", "text", "check"),
    "long_chat": (".txt", "text", "check"),
    "dense": (".txt", "text", "check"),
    "forks": (".txt", "text", "preflight"),
    "rejected": (".txt", "text", "check"),
    "small_files": ("", "text", "check"),
    "saved_page": (".html", "text", "check"),
    # No operator's script reads these, so they have no baseline.
    **{
        name: (f".{name}", None, "check")
        for name in ("docx", "odt", "rtf", "pdf", "mbox", "webarchive", "csv", "jsonl")
    },
}


def make(name, path, size):
    sys.path.append(str(HERE.parent / "tests"))  # for the made-up records
    import workloads

    getattr(workloads, name)(path, size)


def make_if_missing(name, path, size):
    """Makes the input in another process, because a child's peak memory starts at its parent's."""
    if not path.exists():
        maker = multiprocessing.Process(target=make, args=(name, path, size))
        maker.start()
        maker.join()


def once(command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=HERE)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), command
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def in_turn(sides, rounds):
    """The median time and the peak memory of each side."""
    runs = [[once(command) for command in sides.values()] for _ in range(rounds)]
    columns = zip(sides, zip(*runs, strict=True), strict=True)
    return {side: (statistics.median(t for t, _ in own), max(m for _, m in own)) for side, own in columns}


def agree(ours, theirs=None):
    """Goes a line at a time, because a child's peak memory starts at its parent's."""
    with subprocess.Popen([*ours, "--json"], stdout=subprocess.PIPE) as process:
        lines = (line.rstrip(b",\n") for line in process.stdout if line.startswith(b'    {"id"'))
        verdicts = [(block["seq"], block["accepted"]) for block in map(json.loads, lines)]
    found = [int(seq) for seq in subprocess.check_output(theirs).split()] if theirs else [*range(1, len(verdicts) + 1)]
    assert found and [seq for seq, accepted in verdicts if accepted] == found, "the two sides found different blocks"
    return len(verdicts)


def measure(name, folder, options):
    ending, mode, command = WORK[name]
    path = folder / f"{name}-{options.size}{ending}"
    make_if_missing(name, path, options.size)
    sides = {command: [COMMAND, command, path]}
    sides |= {"baseline": [sys.executable, HERE / "baseline.py", mode, path]} if mode else {}
    blocks = agree(*sides.values())
    if mode == "export" and importlib.util.find_spec("orjson"):
        sides["expert"] = [sys.executable, HERE / "baseline.py", "expert", path]
    if options.every_command:
        sides |= {other: [COMMAND, other, path] for other in ("check", "preflight", "scan", "history")}
        sides |= {"--json": [COMMAND, "--json", path], "library": [sys.executable, "-c", API, path]}
    if name == "one_paste":
        sides["trusting"] = [sys.executable, HERE / "baseline.py", "trusting", path]
    if name == "export":
        sides |= {"rg -c": ["rg", "-c", "CANON_STATE_DELTA", path]} if shutil.which("rg") else {}
        sides |= {"jq": ["jq", JQ, path]} if shutil.which("jq") else {}
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    print(f"{name}: {size / 1e6:.3g} MB, {blocks:,} blocks")
    results = in_turn(sides, 31 if name.endswith("paste") else options.rounds)
    for side, (seconds, memory) in results.items():
        ratio = f"{results['baseline'][0] / seconds:7.2f} times the baseline's speed" if mode else ""
        print(f"  {side:<10}{seconds:8.3f} s {memory:6.0f} MB {ratio}", flush=True)


def measure_next(folder, options):
    """Times the daily loop on one new chat, with no kept backups and with many. Each run has a fresh folder."""
    path = folder / f"kept_records-{options.size}"
    make_if_missing("kept_records", path, options.size)
    backups = len(list(path.glob("kept/seq-*")))
    print(f"next: {backups:,} kept backups in 20 records")
    times = {"none kept": [], "all kept": []}
    for _ in range(max(options.rounds, 9)):
        for side, own in times.items():
            with tempfile.TemporaryDirectory() as scratch:
                if side == "all kept":
                    shutil.copytree(path / "kept", scratch, dirs_exist_ok=True)
                own.append(once([COMMAND, "next", path / "chat.txt", "--save", scratch, "--message", "-"])[0])
    medians = {side: statistics.median(own) for side, own in times.items()}
    for side, seconds in medians.items():
        print(f"  {side:<10}{seconds:8.3f} s {seconds / medians['none kept']:7.2f} times as long", flush=True)


def measure_page(folder, options):
    """Times the built page in Chromium."""
    if not importlib.util.find_spec("playwright") or not (HERE.parent / "dist/cbg-paste.html").exists():
        print("page: not measured; it needs `pip install playwright` and `python tools/build_page.py`")
        return
    print("page:", flush=True)
    command = [sys.executable, HERE / "page_benchmark.py", "--runs", str(options.rounds), "--inputs", folder]
    subprocess.run(command, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(WORK)}, next and page (default: all)")
    parser.add_argument("--size", type=float, default=1.0, help="a factor for the size of the inputs")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--every-command", action="store_true", help="also time the other commands and the library")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.inputs or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        for name in options.names or [*WORK, "next", "page"]:
            if name == "next":
                measure_next(folder, options)
            elif name == "page":
                measure_page(folder, options)
            else:
                measure(name, folder, options)


if __name__ == "__main__":
    main()
