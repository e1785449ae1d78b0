#!/usr/bin/env python3
"""Times PyTorch's transpose, eager and compiled, on the shapes of a `make bench` CSV.

Prints that CSV with two more columns, in microseconds per call. Needs PyTorch and a GPU.
"""
import argparse
import csv
import statistics
import sys

import torch

TYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64, 16: torch.complex128}


def transpose(out, matrix):
    out.copy_(matrix.t())


def microseconds(call):
    """The method of ../timer.hpp: the median of 7 batches of 5, after one batch to warm up."""
    ends = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for end in ends:
        for _ in range(5):
            call()
        end.record()
    torch.cuda.synchronize()
    return statistics.median(a.elapsed_time(b) for a, b in zip(ends, ends[1:])) * 1000 / 5


def measure(size, rows, cols, offset):
    count = rows * cols + offset
    matrix = (torch.rand(count, device="cuda") * 255).to(TYPES[size])[offset:].view(rows, cols)
    out = torch.empty(count, dtype=TYPES[size], device="cuda")[offset:].view(cols, rows)
    torch.compiler.reset()  # Each shape gets a kernel of its own.
    for function in transpose, torch.compile(transpose, dynamic=False):
        out.fill_(-1 if size > 1 else 255)
        function(out, matrix)
        if not torch.equal(out, matrix.t()):
            sys.exit(f"error: PyTorch is wrong at {rows} x {cols}")
        yield f"{microseconds(lambda: function(out, matrix)):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=argparse.FileType(), help="written by make bench ARGS='--csv FILE'")
    reader = csv.DictReader(parser.parse_args().csv)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*reader.fieldnames, "torch_eager_us", "torch_compiled_us"])
    for row in reader:
        case = (int(row[name]) for name in ("bytes", "rows", "cols", "offset"))
        # On a small matrix this would time Python and the cache.
        writer.writerow([*row.values(), *(("", "") if row["kind"] == "small" else measure(*case))])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
