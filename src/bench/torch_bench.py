#!/usr/bin/env python3
"""Times PyTorch's transpose, eager and compiled, on the cases of a `make bench` CSV.

Prints that CSV with two more columns, in microseconds per call. Needs PyTorch and a GPU.
"""
import argparse
import csv
import statistics
import sys

import torch

TYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64, 16: torch.complex128}


def transpose(out, matrices):
    out.copy_(matrices.transpose(1, 2))


def microseconds(call):
    """The method of ../support/timer.hpp: the median of 7 batches of 5, after one to warm up."""
    ends = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for end in ends:
        for _ in range(5):
            call()
        end.record()
    torch.cuda.synchronize()
    return statistics.median(a.elapsed_time(b) for a, b in zip(ends, ends[1:])) * 1000 / 5


def measure(size, batch, rows, cols, inner, out_ld, offset):
    def tensor(*shape):
        numbers = torch.rand(torch.Size(shape).numel() + offset, device="cuda").mul_(255)
        return numbers.to(TYPES[size])[offset:].view(shape).squeeze(3)

    matrices = tensor(batch, rows, cols, inner)
    out = tensor(batch, cols, out_ld, inner)
    if out_ld > rows:
        out = out[:, :, :rows]
    torch.compiler.reset()  # Each case gets a kernel of its own.
    for function in transpose, torch.compile(transpose, dynamic=False):
        out.fill_(-1 if size > 1 else 255)
        function(out, matrices)
        if not torch.equal(out, matrices.transpose(1, 2)):
            sys.exit(f"error: PyTorch is wrong at {batch} x {rows} x {cols} x {inner}")
        yield f"{microseconds(lambda: function(out, matrices)):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=argparse.FileType(), help="written by make bench ARGS='--csv FILE'")
    reader = csv.DictReader(parser.parse_args().csv)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*reader.fieldnames, "torch_eager_us", "torch_compiled_us"])
    for row in reader:
        case = (int(row[name]) for name in ("bytes", "batch", "rows", "cols", "inner", "out_ld", "offset"))
        # On a small matrix this would time Python and the cache, and PyTorch moves nothing in place.
        skipped = row["kind"].startswith(("small", "in-place"))
        writer.writerow([*row.values(), *(("", "") if skipped else measure(*case))])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
