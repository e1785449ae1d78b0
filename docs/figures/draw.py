#!/usr/bin/env python3
"""Redraws the generated figures, from ../data and from the checker. Needs matplotlib."""
import csv
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent
GPUS = ["H100", "H200"]
# Mid-tones on a clear background read on both light and dark pages.
INK, BLUE, ORANGE, GREEN = "#7d8590", "#2f81f7", "#db6d28", "#2ea043"
plt.rcParams.update({
    "font.size": 10, "svg.fonttype": "none", "svg.hashsalt": "0", "legend.frameon": False,
    "axes.spines.top": False, "axes.spines.right": False,
    **dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
})


def read(name):
    with open(HERE.parent / "data" / name, newline="") as file:
        return list(csv.DictReader(file))


def save(figure, name):
    figure.savefig(HERE / name, transparent=True, bbox_inches="tight", metadata={"Date": None})


def speed_axes(labels, gpus):
    figure, panels = plt.subplots(1, len(gpus), figsize=(3 + 3 * len(gpus), 0.24 * len(labels) + 0.6),
                                  sharey=True, squeeze=False)
    for axes, gpu in zip(panels[0], gpus):
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlim=(0, 1.1), ylim=(len(labels) - 0.4, -0.8), xlabel=f"fraction of a copy's speed, {gpu}")
        axes.axvline(1, color=INK, linewidth=0.8, linestyle=":")
    return figure, panels[0]


def case_label(row):
    sides = [row[side] for side in ("batch", "rows", "cols", "inner") if row[side] != "1"]
    return f"{row['kind']}, {row['bytes']} B, {' x '.join(sides)}" + ("" if row["offset"] == "0" else ", offset")


def draw_bench():
    # Every other case, so that the figure fits a screen. performance.md has them all.
    tables = [[row for row in read(f"bench_{gpu.lower()}.csv") if row["kind"] != "small" and not row["shape"]][1::2]
              for gpu in GPUS]
    figure, panels = speed_axes([case_label(row) for row in tables[0]], GPUS)
    for axes, rows in zip(panels, tables):
        axes.grid(axis="y", color=INK, alpha=0.2)
        for column, label, colour, marker in [("library_us", "this library", BLUE, "o"),
                                              ("geam_us", "cuBLAS geam", ORANGE, "x"),
                                              ("torch_compiled_us", "torch.compile", GREEN, "+")]:
            points = [(float(row["copy_us"]) / float(row[column]), y) for y, row in enumerate(rows) if row[column]]
            axes.scatter(*zip(*points), label=label, color=colour, marker=marker)
    panels[0].legend(loc="lower center", bbox_to_anchor=(1.1, 1), ncol=3)
    save(figure, "bench.svg")


def draw_permutations():
    figure, panels = plt.subplots(len(GPUS), figsize=(9, 6), sharex=True)
    for axes, gpu in zip(panels, GPUS):
        rows = [row for row in read(f"bench_{gpu.lower()}.csv") if row["shape"]]
        for column, label, colour, marker in [("library_us", "this library", BLUE, "o"),
                                              ("torch_compiled_us", "torch.compile", GREEN, "+"),
                                              ("torch_eager_us", "torch eager", ORANGE, "x")]:
            speeds = [float(row["copy_us"]) / float(row[column]) for row in rows]
            axes.scatter(range(len(rows)), speeds, label=label, color=colour, marker=marker, s=22)
        uses = [row["kind"] for row in rows].index("use")
        axes.axvline(uses - 0.5, color=INK, linewidth=0.8)
        axes.axhline(1, color=INK, linewidth=0.8, linestyle=":")
        axes.set_xticks([uses / 2, (uses + len(rows)) / 2],
                        [f"the {uses} cases of TTC, from 2 axes to 6", f"{len(rows) - uses} uses"])
        axes.tick_params(axis="x", length=0)
        axes.set(xlim=(-1, len(rows)), ylim=(0, 1.05), ylabel=f"fraction of a copy's speed, {gpu}")
    panels[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=3)
    save(figure, "permutations.svg")


def draw_lessons():
    rows = read("lessons.csv")
    figure, (axes,) = speed_axes(["{lesson}: {step}".format(**row) for row in rows], ["H100"])
    bars = axes.barh(range(len(rows)), [float(row["fraction_of_copy"]) for row in rows],
                     color=[BLUE if "library" not in row["step"] else GREEN for row in rows])
    axes.bar_label(bars, fmt="%.2f", padding=3)
    save(figure, "lessons.svg")


def draw_accesses(name, program, arguments, arch="sm_90"):
    subprocess.run(["bash", "src/checker/driver/kernelcheck", "--no-counts", "--arch", arch,
                    "-idirafter", "src", "-idirafter", "src/support",
                    "--picture", HERE / name, program, "--", *arguments.split()],
                   cwd=HERE.parent.parent, check=True, stdout=subprocess.DEVNULL)


draw_bench()
draw_permutations()
draw_lessons()
draw_accesses("banks_amd.svg", "src/lessons/main.cpp", "--lesson 12", arch="gfx942")
