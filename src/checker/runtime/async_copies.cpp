// Asynchronous copies: small ones, bulk ones, and boxes of tensors. The bytes move at once, and the
// analyses learn when a GPU would have moved them.
#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "operands.hpp"

namespace checker::instructions {
namespace {

using Queue = AsyncCopies::Queue;

constexpr std::size_t bulk_piece = 16;

// It reads `read` bytes, and fills the rest with `filling`.
struct Piece {
  Pointer to, from;
  std::size_t bytes, read, alignment;
  std::uint32_t filling = 0;
};

void start(const Piece& piece, Queue queue, const void* barrier) {
  if (is_watched()) {
    const InMode busy;
    std::optional<Access> from;
    if (piece.read > 0) from = piece.from.touch(piece.read, piece.alignment, Action::load);
    Access to = piece.to.touch(piece.bytes, piece.alignment, Action::store);
    the<AsyncCopies>().copy_begins(to, from, queue, address_of(barrier));
    the<Traffic>().copy_begins(piece.read);
    the<Unset>().fill(to);
    to.bytes = piece.read;
    if (from) the<Unset>().copy(to, *from);
  }
  std::memcpy(piece.to.at, piece.from.at, piece.read);
  for (std::size_t i = piece.read; i < piece.bytes; ++i)
    piece.to.at[i] = char(piece.filling >> i % 4 * 8);
}

void require_aligned(std::uint64_t bits, std::size_t alignment) {
  if (bits % alignment == 0) return;
  misused("an asynchronous copy is less aligned than it promises",
          "align both addresses and the size, or copy in smaller pieces");
}

TensorMap read_map(Pointer at, unsigned dimensions) {
  if (is_watched()) {
    if (space_of(at) == StateSpace::shared)
      misused("a tensor map cannot lie in shared memory",
              "pass it as a const __grid_constant__ parameter");
    const InMode busy;
    resolve(run().running.thread->site(), {"", 0}, at.at, sizeof(TensorMap), {Action::load},
            at.tag);
  }
  TensorMap map;
  std::memcpy(&map, at.at, sizeof map);
  if (map.seal != TensorMap::encoded)
    misused("its tensor map has not been encoded", "test the result of cuTensorMapEncodeTiled");
  if (map.dimensions != dimensions)
    misused("it has " + counted(dimensions, "coordinate") + ", and its tensor map has " +
                counted(map.dimensions, "dimension"),
            "");
  if (map.swizzle_bytes != 0 && map.swizzle_bytes != map.box[0] * map.pitches[0])
    hip_cpu::cannot_model("a box whose rows are narrower than its swizzle");
  return map;
}

// Where a row of the box starts in the tensor, unless it lies outside.
std::optional<std::uint64_t> offset_of_row(const TensorMap& map, const Word* corner,
                                           std::size_t row) {
  std::uint64_t offset = 0;
  for (unsigned i = 1; i < map.dimensions; ++i) {
    const std::size_t count = (map.box[i] - 1U) / map.steps[i] + 1;
    const std::uint64_t index =
        std::uint64_t(std::int32_t(corner[i].bits)) + row % count * map.steps[i];
    if (index > map.last[i]) return std::nullopt;
    offset += index * map.pitches[i];
    row /= count;
  }
  return offset;
}

// The number of a piece's 128-byte line flips the low bits of its place in that line.
Pointer swizzled(Pointer plain, unsigned swizzle_bytes) {
  const Address flips =
      swizzle_bytes == 0 ? 0 : address_of(plain.at) / 128 % (swizzle_bytes / bulk_piece);
  return {pointer_to(address_of(plain.at) ^ flips * bulk_piece), plain.tag};
}

void read_corner(Pointer given, Word* corner, const TensorMap& map, bool loads) {
  given.read(corner, map.dimensions);
  for (unsigned i = 0; i < map.dimensions; ++i) {
    if (is_watched()) kernelcheck_arguments[0] = {corner[i].unset, corner[i].origin};
    require_values(0, 1, Effect::address);
    if (!loads && std::int32_t(corner[i].bits) < 0)
      misused("a box that is stored cannot start before its tensor", "");
  }
  if (corner[0].bits * map.pitches[0] % bulk_piece != 0)
    misused("a box must start a multiple of 16 bytes into its rows", "mend the first coordinate");
}

Queue queue_of(Group group) {
  return group == Group::copies ? Queue::small : Queue::bulk;
}

}  // namespace

extern "C" {

void kernelcheck_copy_async(void* to, const void* from, std::uint32_t bytes, std::uint32_t read) {
  require_values(2, 4, Effect::address);
  const Piece piece{Pointer::argument(0, to), Pointer::argument(1, from), bytes, read, bytes};
  if ((bytes != 4 && bytes != 8 && bytes != 16) || read > bytes) {
    misused("it copies 4, 8 or 16 bytes, of which the last few may be zeros",
            "split the copy, or use cuda::memcpy_async");
  }
  if (is_watched() && (space_of(piece.to) != StateSpace::shared ||
                       (read > 0 && space_of(piece.from) != StateSpace::global))) {
    misused("it copies only from global memory to shared memory",
            "name the shared destination first, or copy with plain loads and stores");
  }
  require_aligned(address_of(to) | (read > 0 ? address_of(from) : 0), bytes);
  start(piece, Queue::small, nullptr);
}

void kernelcheck_copy_bulk(void* to_given, const void* from_given, void* barrier_given,
                           std::uint32_t bytes) {
  require_values(3, 4, Effect::address);
  const Pointer to = Pointer::argument(0, to_given), from = Pointer::argument(1, from_given),
                barrier = Pointer::argument(2, barrier_given);
  require_aligned(address_of(to.at) | address_of(from.at) | bytes, bulk_piece);
  if (barrier.at != nullptr) before_copies_to(barrier);
  for (std::size_t done = 0; done < bytes; done += bulk_piece)
    start({to + done, from + done, bulk_piece, bulk_piece, bulk_piece}, Queue::bulk, barrier.at);
  if (barrier.at != nullptr) after_copies_to(barrier, bytes);
}

// What lies outside the tensor is filled when it is loaded, and dropped when it is stored.
void kernelcheck_copy_box(void* tile_given, const TensorMap* map_given, void* barrier_given,
                          const std::int32_t* corner_given, std::uint32_t dimensions) {
  const Pointer tile = Pointer::argument(0, tile_given),
                barrier = Pointer::argument(2, barrier_given),
                coordinates = Pointer::argument(3, corner_given);
  const TensorMap map = read_map(Pointer::argument(1, map_given), dimensions);
  const bool loads = barrier.at != nullptr;
  Word corner[TensorMap::most_dimensions];
  read_corner(coordinates, corner, map, loads);
  Pointer tensor{map.start, tags::none};
  if (is_watched()) {
    const InMode busy;
    tensor.tag = object_at(address_of(map.start));
    resolve(run().running.thread->site(), {"", 0, 0, 0, 1, 128}, tile.at, 1,
            {loads ? Action::store : Action::load}, tile.tag);
  }
  if (loads) before_copies_to(barrier);
  const std::uint64_t row_bytes = map.box[0] * map.pitches[0],
                      width = (map.last[0] + 1ULL) * map.pitches[0];
  std::size_t bytes = row_bytes;
  for (unsigned i = 1; i < dimensions; ++i) bytes *= (map.box[i] - 1U) / map.steps[i] + 1;
  for (std::size_t done = 0; done < bytes; done += bulk_piece) {
    const std::optional<std::uint64_t> row = offset_of_row(map, corner, done / row_bytes);
    const std::uint64_t column =
        std::uint64_t(std::int32_t(corner[0].bits)) * map.pitches[0] + done % row_bytes;
    const std::size_t inside = row && column < width ? std::min(bulk_piece, width - column) : 0;
    const Pointer shared = swizzled(tile + done, map.swizzle_bytes),
                  global = tensor + (inside > 0 ? *row + column : 0);
    if (loads)
      start({shared, global, bulk_piece, inside, bulk_piece, map.fills_with_nan ? 0x7FF77FF7U : 0},
            Queue::bulk, barrier.at);
    if (!loads && inside > 0)  // An H100 stores a row's last piece whole, into the gap after it.
      start({global, shared, bulk_piece, bulk_piece, bulk_piece}, Queue::bulk, nullptr);
  }
  if (loads) after_copies_to(barrier, bytes);
}

void kernelcheck_commit(Group group) {
  if (!is_watched()) return;
  const InMode busy;
  the<AsyncCopies>().commit(queue_of(group));
}

// The thread that waits makes each of the copy's accesses once more.
void kernelcheck_await(Group group, std::uint32_t left) {
  if (!is_watched()) return;
  require_values(1, 2);
  const InMode busy;
  the<Traffic>().copies_awaited(left);
  for (const Access& access :
       the<AsyncCopies>().await(queue_of(group), left, group == Group::bulk_reads))
    the<Races>().late_store(access);
}

void kernelcheck_proxy_fence() {
  if (!is_watched()) return;
  const InMode busy;
  the<AsyncCopies>().proxy_fence();
}
void kernelcheck_follow_proxies() {
  the<AsyncCopies>().follows_proxies = true;
}

}  // extern "C"

}  // namespace checker::instructions
