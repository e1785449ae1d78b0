#!/usr/bin/env python3
"""Redraws steps.svg from ../data/steps.csv."""
import csv
from html import escape
from pathlib import Path

HERE = Path(__file__).resolve().parent
LEFT, WIDTH, PITCH = 250, 300, 24
COLOURS = {"floats": "#2f81f7", "halves": "#db6d28"}

with open(HERE.parent / "data" / "steps.csv", newline="") as file:
    rows = list(csv.DictReader(file))
bottom = PITCH * len(rows) + 12
parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="620" viewBox="0 0 620 {bottom + 28}" '
         'font-family="sans-serif" font-size="13" fill="#7d8590">',
         f'<path d="M{LEFT + WIDTH} 0V{bottom}" stroke="#7d8590" stroke-dasharray="2 3"/>']
for i, row in enumerate(rows):
    y, fraction = PITCH * i + 8, float(row["fraction_of_cublas"])
    parts += [f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(row["step"])}</text>',
              f'<rect x="{LEFT}" y="{y}" width="{WIDTH * fraction:.0f}" height="17" fill="{COLOURS[row["type"]]}"/>',
              f'<text x="{LEFT + WIDTH * fraction + 6:.0f}" y="{y + 13}">{fraction:.2f}</text>']
parts += [f'<text x="{LEFT + WIDTH}" y="{bottom + 18}" text-anchor="end">'
          "fraction of cuBLAS's speed on the same type, H100</text>", "</svg>\n"]
(HERE / "steps.svg").write_text("\n".join(parts))
