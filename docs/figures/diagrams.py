#!/usr/bin/env python3
"""Redraws the course's diagrams that have many parts. Needs only Python."""
from pathlib import Path

# Mid-tones on a clear background read on both light and dark pages.
INK, BLUE, ORANGE, GREEN = "#7d8590", "#2f81f7", "#db6d28", "#2ea043"


class Diagram:
    def __init__(self, name, title, width, height):
        self.path = Path(__file__).with_name(name + ".svg")
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
            f' font-family="sans-serif" font-size="14" fill="{INK}" text-anchor="middle">',
            f"<title>{title}</title>",
        ]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.path.write_text("\n".join(self.parts) + "\n</svg>\n")

    def text(self, x, y, text, colour=INK, anchor="middle", bold=False):
        style = f' fill="{colour}"' * (colour != INK) + ' font-weight="bold"' * bold
        style += f' text-anchor="{anchor}"' * (anchor != "middle")
        self.parts.append(f'<text x="{x:g}" y="{y:g}"{style}>{text}</text>')

    def box(self, x, y, width, height, text="", colour=None):
        style = f'fill="{colour}" fill-opacity="0.18" stroke-width="2"' if colour else 'fill="none"'
        self.parts.append(
            f'<rect x="{x:g}" y="{y:g}" width="{width}" height="{height}" stroke="{colour or INK}" {style}/>'
        )
        if text != "":
            self.text(x + width / 2, y + height / 2 + 5, text, bold=bool(colour))

    def line(self, x1, y1, x2, y2, colour=INK, width=1.5):
        self.parts.append(f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" stroke="{colour}" stroke-width="{width}"/>')

    def arrow(self, x1, y1, x2, y2, colour=INK):
        self.line(x1, y1, x2, y2, colour)
        back = complex(x1 - x2, y1 - y2)
        for turn in (7 + 3.5j, 7 - 3.5j):
            barb = back / abs(back) * turn
            self.line(x2, y2, round(x2 + barb.real, 1), round(y2 + barb.imag, 1), colour)

    def grid(self, x, y, rows, cols, cell, width=26, height=26):
        """`cell` gives the text and the colour for a row and a column."""
        for row in range(rows):
            for col in range(cols):
                self.box(x + col * width, y + row * height, width, height, *cell(row, col))


def race():
    with Diagram("race", "A read that comes too early, and the barrier that holds it back", 760, 300) as d:
        for top, title in ((0, "With no barrier"), (150, "With a barrier")):
            d.text(4, top + 18, title, anchor="start", bold=True)
            for y, name in ((50, "thread 0"), (102, "thread 1")):
                d.text(4, top + y + 5, name, anchor="start")
            d.box(80, top + 35, 110, 30, "write tile[0]", ORANGE)
            d.box(80, top + 87, 250, 30, "wait for a slow load")
            d.box(340, top + 87, 110, 30, "write tile[1]", ORANGE)
        d.box(200, 35, 110, 30, "read tile[1]", BLUE)
        d.text(322, 55, "too early: it gets rubbish", anchor="start")
        d.box(460, 87, 110, 30, "read tile[0]", BLUE)
        d.box(200, 185, 250, 30, "wait for thread 1")
        d.line(462, 176, 462, 276, GREEN, 5)
        d.text(462, 168, "__syncthreads()", GREEN, bold=True)
        d.box(474, 185, 110, 30, "read tile[1]", BLUE)
        d.box(474, 237, 110, 30, "read tile[0]", BLUE)
        d.text(596, 231, "both are right", anchor="start")
        d.arrow(80, 288, 700, 288)
        d.text(710, 293, "time", anchor="start")


def warps():
    with Diagram("warps", "Multiprocessors run blocks, and a block is made of warps", 760, 230) as d:
        for number, x in enumerate((4, 304)):
            d.box(x, 4, 290, 172)
            d.text(x + 145, 24, f"multiprocessor {number}", bold=True)
            for slot in range(2):
                left = x + 8 + 140 * slot
                d.box(left, 34, 134, 134, colour=BLUE)
                d.text(left + 67, 53, f"block {number + 2 * slot}", BLUE, bold=True)
                d.grid(left + 7, 62, 2, 1, lambda row, _: (f"warp {row}", None), 120, 30)
                d.box(left + 7, 132, 120, 28, "shared", ORANGE)
        d.text(680, 53, "waiting for room")
        d.grid(630, 62, 3, 1, lambda row, _: (f"block {4 + row}", None), 100, 30)
        d.box(4, 190, 590, 34, "global memory, which every thread can reach", GREEN)


def sectors():
    with Diagram("sectors", "A row of the input fills a sector, and a column of the output spans eight", 700, 290) as d:
        for x, title, along_row, colour in ((40, "load from in", True, BLUE), (420, "store to out", False, ORANGE)):
            d.text(x + 104, 18, title, bold=True)
            d.grid(x, 30, 8, 8, lambda r, c: ((c if along_row else r), colour) if (r if along_row else c) == 0 else ("", None))
            for row in range(1 if along_row else 8):
                d.text(x + 214, 48 + 26 * row, "a sector", colour, "start")
            d.text(x + 104, 258, "8 lanes, 1 sector" if along_row else "8 lanes, 8 sectors", colour, bold=True)
        d.text(350, 284, "The numbers are lanes. Each row of 8 floats is one sector, and is moved whole.")


def banks():
    layouts = (
        ("pitch 8", 8, lambda row: 0, "all in bank 0: 8 passes"),
        ("pitch 9: padded", 9, lambda row: 0, "8 banks: 1 pass"),
        ("pitch 8, swizzled", 8, lambda row: row, "8 banks: 1 pass"),
    )
    with Diagram("banks", "Where one column of a tile lies, unpadded, padded and swizzled", 760, 300) as d:
        for x, (title, pitch, place, cost) in zip((10, 260, 536), layouts):
            colour = ORANGE if "passes" in cost else BLUE
            d.text(x + 13 * pitch, 18, title, bold=True)
            d.grid(x, 30, 8, pitch, lambda r, c: ((r * pitch + c) % 8, colour if c == place(r) else None))
            d.text(x + 13 * pitch, 258, cost, colour, bold=True)
        d.text(380, 288, "As if there were 8 banks. Each slot shows its bank, and the bold slots hold column 0.")


def multiply():
    with Diagram("multiply", "A block steps along a and b, with one tile of each", 640, 290) as d:
        for x, y, rows, cols, name, hit, colour in (
            (30, 170, 2, 3, "a", lambda r, c: c if r == 0 else None, BLUE),
            (210, 10, 3, 2, "b", lambda r, c: r if c == 1 else None, ORANGE),
        ):
            d.grid(x, y, rows, cols, lambda r, c: ("", None) if hit(r, c) is None else (hit(r, c) + 1, colour), 48, 48)
            d.text(x - 14, y + 24 * rows + 5, name, bold=True)
        d.grid(210, 170, 2, 2, lambda r, c: ("sums", GREEN) if (r, c) == (0, 1) else ("", None), 48, 48)
        d.text(196, 223, "c", bold=True)
        steps = ("In round 1, 2 and 3, the block:", "copies that patch of a to tile_a,", "and that patch of b to tile_b;",
                 "waits at a barrier;", "adds tile_a times tile_b to its sums;", "waits again, before the next copy.")
        for i, step in enumerate(steps):
            d.text(350, 70 + 26 * i, step, anchor="start", bold=i == 0)


def tree():
    with Diagram("tree", "Three rounds add eight values", 620, 250) as d:
        values = [3, 1, 4, 1, 5, 9, 2, 6]
        for y in range(10, 250, 66):
            half = len(values) // 2
            d.grid(150, y, 1, len(values), lambda _, c: (values[c], BLUE if c < max(half, 1) else None), 56, 30)
            if half:
                d.text(4, y + 53, f"half = {half}", anchor="start")
            for t in range(half):
                d.arrow(178 + 56 * t, y + 30, 178 + 56 * t, y + 64, BLUE)
                d.arrow(178 + 56 * (t + half), y + 30, 190 + 56 * t, y + 64, ORANGE)
            values = [values[t] + values[t + half] for t in range(half)]


def shuffles():
    calls = (("__shfl(value, 2)", lambda lane: 2), ("__shfl_down(value, 2)", lambda lane: lane + 2 * (lane < 6)),
             ("__shfl_xor(value, 2)", lambda lane: lane ^ 2))
    with Diagram("shuffles", "Which lane's value each shuffle returns", 760, 180) as d:
        for x, (call, source) in zip((10, 270, 530), calls):
            d.text(x + 108, 18, call, bold=True)
            d.grid(x, 30, 1, 8, lambda _, lane: ("abcdefgh"[lane], None), 27)
            d.grid(x, 116, 1, 8, lambda _, lane: ("abcdefgh"[source(lane)], BLUE), 27)
            for lane in range(8):
                d.arrow(x + 13 + 27 * source(lane), 56, x + 13 + 27 * lane, 114, BLUE)
        d.text(380, 170, "As if a warp had 8 lanes. Above is each lane's value, and below is what the call returns to it.")


def two_buffers():
    rows = (("One buffer", "write A|read A|write A|read A|write A|read A"),
            ("Two buffers", "write A|read A,write B|read B,write A|read A"))
    with Diagram("two_buffers", "With two buffers, a round needs one barrier", 760, 150) as d:
        for y, (title, work) in zip((14, 74), rows):
            d.text(4, y + 22, title, anchor="start", bold=True)
            x = 110
            for number, phase in enumerate(work.split("|")):
                if number > 0:
                    d.line(x + 10, y - 8, x + 10, y + 42, GREEN, 5)
                    x += 20
                for deed in phase.split(","):
                    d.box(x, y, 88, 34, deed, BLUE if deed.endswith("A") else ORANGE)
                    x += 88
        d.text(420, 142, "Three rounds. Each thick bar is a barrier. A write to B cannot spoil a read of A.")


def bitonic():
    values = [5, 2, 7, 4, 1, 8, 3, 6]
    steps = [(run, stride) for run in (2, 4, 8) for stride in (4, 2, 1) if stride < run]
    with Diagram("bitonic", "The six steps that sort eight values", 760, 340) as d:
        d.text(28, 115, "warp 0")
        d.text(28, 235, "warp 1")
        d.line(4, 170, 56, 170)
        d.grid(62, 50, 8, 1, lambda slot, _: (values[slot], None), 28, 30)
        for number, (run, stride) in enumerate(steps):
            x, before = 90 + 110 * number, values[:]
            colour = ORANGE if stride == 4 else BLUE
            d.text(x + 41, 18, f"run {run}")
            d.text(x + 41, 38, f"stride {stride}", colour, bold=True)
            for first in (slot for slot in range(8) if not slot & stride):
                low, high = (first + stride, first) if first & run else (first, first + stride)
                values[low], values[high] = sorted((values[low], values[high]))
                across = x + 41 + 14 * (first % stride) - 7 * (stride - 1)
                d.arrow(across, 65 + 30 * low, across, 65 + 30 * high, colour)
            for slot in range(8):
                d.line(x, 65 + 30 * slot, x + 82, 65 + 30 * slot, width=0.5)
            d.grid(x + 82, 50, 8, 1, lambda slot, _: (values[slot], colour if values[slot] != before[slot] else None), 28, 30)
        d.text(380, 312, "Each arrow puts the larger value at its head. Bold values have just moved.")
        d.text(380, 332, "As if a warp had 4 lanes: only stride 4 crosses from one warp to the other.")


def attention_owners():
    arrays = (
        (20, "queries", 6, lambda r, c: r == 1, "it reads row y"),
        (205, "keys", 6, lambda r, c: r == 2, "and row x,"),
        (390, "scores", 3, lambda r, c: (r, c) == (1, 2), "writes one score,"),
        (520, "sums", 6, lambda r, c: r == 1 and c % 3 == 2, "and owns x, x + side, ..."),
    )
    with Diagram("attention_owners", "What one thread reads and owns", 700, 160) as d:
        d.text(350, 16, "The thread with y = 1 and x = 2, where side = 3 and depth = 6", bold=True)
        for x, name, cols, owns, caption in arrays:
            colour = BLUE if x < 300 else ORANGE
            d.text(x + 13 * cols, 42, name)
            d.grid(x, 50, 3, cols, lambda r, c: ("•", colour) if owns(r, c) else ("", None))
            d.text(x + 13 * cols, 150, caption, colour)


for draw in (race, warps, sectors, banks, multiply, tree, shuffles, two_buffers, bitonic, attention_owners):
    draw()
