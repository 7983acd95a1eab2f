"""Checks that the JSON and the chart parse, and that their figures follow from the samples."""

import json
import math
import statistics
import sys
from pathlib import Path
from xml.etree import ElementTree

NAME = '"Nothing" <at> all & more'

peers, articles, short = json.loads(Path(sys.argv[1]).read_text())["views"]
measured, skipped = peers["rows"]
medians = {name: statistics.median(build["seconds"]) for name, build in measured["builds"].items()}
assert math.isclose(measured["speedup"], medians["clang"] / medians["loopx"], rel_tol=1e-6)
ours = medians.pop("loopx")
assert math.isclose(measured["speedup_over_best_peer"], min(medians.values()) / ours, rel_tol=1e-6)
assert math.isclose(peers["means"][0]["speedup"], min(measured["speedup"], 16), rel_tol=1e-6)
assert all(b["code_bytes"] > 0 and b["compile_seconds"] > 0 for b in measured["builds"].values())
assert "builds" not in skipped
assert articles["rows"][0]["technique"] == NAME

row = short["rows"][0]
clang, loopx = (row["builds"][name]["median_seconds_by_trips"] for name in ("clang", "loopx"))
assert len(clang) == 17
for lost, before, after in zip(row["seconds_lost_by_trips"], clang, loopx, strict=True):
    assert math.isclose(lost, after - before, abs_tol=1e-14)

labels = [element.text for element in ElementTree.parse(sys.argv[2]).iter()]
assert "good/scale" in labels and f"scale: {NAME}" in labels
