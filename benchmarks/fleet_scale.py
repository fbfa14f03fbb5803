"""Time the analysis of 92 bots and 1.3 million simulated conversations: python benchmarks/fleet_scale.py"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
from fleet_data import CONVERSATIONS, FOLDER, enlarged
from measure import DIMMI, run, save


def describe(logs):
    turns = pl.scan_parquet(logs)
    volumes = turns.group_by("bot").agg(pl.col("conversation").n_unique()).collect()["conversation"]
    counts = turns.select(turns=pl.len(), distinct_messages=pl.col("text").hash().n_unique()).collect()
    sizes = {
        "bots": len(volumes),
        "conversations": volumes.sum(),
        "least": volumes.min(),
        "most": volumes.max(),
    }
    return sizes | counts.row(0, named=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", default=["vectors", "analyze"], help="vectors, analyze, or input")
    parser.add_argument("--conversations", type=int, default=CONVERSATIONS)
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the generated input is kept")
    parser.add_argument("--keep", type=Path, help="a folder to leave the report in")
    options = parser.parse_args()
    if "input" in options.steps:
        print(describe(enlarged(options.conversations, options.folder)))
        return
    # In a process of its own: a child's peak memory would start from this one's.
    subprocess.run(
        [
            sys.executable,
            __file__,
            "input",
            f"--conversations={options.conversations}",
            f"--folder={options.folder}",
        ],
        check=True,
    )
    logs = [enlarged(options.conversations, options.folder), "--bots", options.folder / "bots"]
    with tempfile.TemporaryDirectory() as scratch:
        commands = {
            "vectors": [DIMMI, "bot2vec", *logs, "--basis", "structure"],
            "analyze": [DIMMI, "analyze", *logs, "-o", options.keep or scratch],
        }
        for step in options.steps:
            cost = run(commands[step], stdout=subprocess.DEVNULL)
            print(step, cost, flush=True)
            if options.conversations == CONVERSATIONS:
                save("fleet", {step: cost})


if __name__ == "__main__":
    main()
