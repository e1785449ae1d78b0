#!/usr/bin/env python3
"""Times PyTorch's transposes and permutations, eager and compiled, on the cases of a `make bench` CSV.

Prints that CSV with two more columns, in microseconds per call. Needs PyTorch and a GPU.
"""
import argparse
import csv
import statistics
import sys

import torch

TYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64, 16: torch.complex128}


def permute(out, array, axes):
    out.copy_(array.permute(axes))


def microseconds(call):
    """The method of ../support/timer.hpp: the median of 7 batches of 5, after one to warm up."""
    ends = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for end in ends:
        for _ in range(5):
            call()
        end.record()
    torch.cuda.synchronize()
    return statistics.median(a.elapsed_time(b) for a, b in zip(ends, ends[1:])) * 1000 / 5


def arguments(row):
    """The output, the input and the axes of a row's case."""
    size, batch, rows, cols, inner, out_ld, offset = (
        int(row[name]) for name in ("bytes", "batch", "rows", "cols", "inner", "out_ld", "offset"))

    def tensor(shape):
        numbers = torch.rand(torch.Size(shape).numel() + offset, device="cuda").mul_(255)
        return numbers.to(TYPES[size])[offset:].view(shape)

    if row.get("shape"):
        shape, axes = ([int(word) for word in row[name].split()] for name in ("shape", "axes"))
        return tensor([shape[axis] for axis in axes]), tensor(shape), axes
    matrices = tensor((batch, rows, cols, inner)).squeeze(3)
    out = tensor((batch, cols, out_ld, inner)).squeeze(3)
    return out[:, :, :rows] if out_ld > rows else out, matrices, [0, 2, 1, 3][:matrices.dim()]


def measure(out, array, axes):
    torch.compiler.reset()  # Each case gets a kernel of its own.
    for function in permute, torch.compile(permute, dynamic=False):
        out.fill_(255 if out.dtype == torch.uint8 else -1)
        function(out, array, axes)
        if not torch.equal(out, array.permute(axes)):
            sys.exit(f"error: PyTorch is wrong at {list(array.shape)} by {axes}")
        yield f"{microseconds(lambda: function(out, array, axes)):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=argparse.FileType(), help="written by make bench ARGS='--csv FILE'")
    reader = csv.DictReader(parser.parse_args().csv)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*reader.fieldnames, "torch_eager_us", "torch_compiled_us"])
    for row in reader:
        # On a small matrix this would time Python and the cache, and PyTorch moves nothing in place.
        skipped = row["kind"].startswith(("small", "in-place"))
        writer.writerow([*row.values(), *(("", "") if skipped else measure(*arguments(row)))])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
