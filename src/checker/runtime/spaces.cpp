// Which memory a pointer leads into, and the 32-bit addresses of shared memory.
#include <algorithm>
#include <vector>

#include "operands.hpp"

namespace checker::instructions {
namespace {

// A shared address is the number of a window, and an offset in it. Each array has its own window,
// so an address still tells which array it came from. Its low bits are the pointer's.
struct Window {
  Address start;
  Tag object;  // With no block's stamp.
};
constexpr Address window_bytes = Address{1} << 22, quarter_window = window_bytes / 4;

std::vector<Window>& windows() {
  thread_local std::vector<Window> all;
  thread_local std::uint64_t launch = 0;
  if (launch != run().running.launch_number) all.clear();
  launch = run().running.launch_number;
  return all;
}

Tag whole_of(Pointer pointer) {
  const Part* const part =
      tags::class_of(pointer.tag) == tags::part ? run().context.objects.part(pointer.tag) : nullptr;
  const Tag tag = part != nullptr ? part->whole : pointer.tag;
  const bool names_one =
      tag >= tags::first_object && tag < tags::origin && tags::class_of(tag) != tags::part;
  return names_one ? tag : object_at(address_of(pointer.at));
}

}  // namespace

// An unwatched block's shared memory is in no region. The kernel's stack lies just above this
// frame.
StateSpace space_of(Pointer pointer) {
  const Address address = address_of(pointer.at);
  const Region* region = run().context.regions.around(address);
  if (is_watched()) {
    const Tag tag = whole_of(pointer);
    if (tags::class_of(tag) == tags::shared) return StateSpace::shared;
    if (tags::class_of(tag) == tags::local) return StateSpace::local;
    if (region == nullptr || region->shared()) return StateSpace::global;
  } else if (region == nullptr && address >= slot_bytes) {
    return address - address_of(__builtin_frame_address(0)) < std::size_t{128} * 1024
               ? StateSpace::local
               : StateSpace::shared;
  }
  return region != nullptr && region->kind == Region::Kind::constant ? StateSpace::constant
                                                                     : StateSpace::global;
}

void require_space(Pointer pointer, StateSpace space) {
  constexpr const char* names[] = {"global", "shared", "local", "constant"};
  const StateSpace found = space_of(pointer);
  if (found == space) return;
  misused(std::string("it needs an address in ") + names[unsigned(space)] +
              " memory, and is given one in " + names[unsigned(found)] + " memory",
          "");
}

extern "C" {

StateSpace kernelcheck_space_of(const void* pointer) {
  return space_of(Pointer::argument(0, pointer));
}
void kernelcheck_require_space(const void* pointer, StateSpace space) {
  if (is_watched()) require_space(Pointer::argument(0, pointer), space);
}

// Only to use the address of what is not shared is a fault.
std::uint32_t kernelcheck_shared_address(const void* at) {
  const Pointer pointer = Pointer::argument(0, at);
  if (pointer.tag >= tags::origin) kernelcheck_result[0] = {~0U, pointer.tag};
  if (space_of(pointer) != StateSpace::shared) return 0;
  const Tag object = is_watched() ? whole_of(pointer) % Objects::shared_variables : tags::none;
  const InMode busy;
  std::vector<Window>& all = windows();
  auto found = std::find_if(all.begin(), all.end(), [&](const Window& window) {
    return window.object == object &&
           address_of(at) - window.start - quarter_window / 2 < 3 * quarter_window;
  });
  if (found == all.end())
    found = all.insert(found, {(address_of(at) / quarter_window - 1) * quarter_window, object});
  return std::uint32_t((found - all.begin() + 1) * window_bytes + address_of(at) - found->start);
}

// A GPU also takes a whole pointer here, since it reads only the low bits.
void* kernelcheck_shared_pointer(std::uint64_t address) {
  require_values(0, 1, Effect::address);
  if (address >> 32 != 0) {
    require_space({pointer_to(address), tags::none}, StateSpace::shared);
    return pointer_to(address);
  }
  const std::size_t number = address / window_bytes - 1;
  if (number >= windows().size()) {
    misused("it needs an address in shared memory, and " + std::to_string(address) + " is none",
            "make the address with __cvta_generic_to_shared, from a pointer to shared memory");
  }
  const Window& window = windows()[number];
  if (is_watched()) kernelcheck_result[0] = {0, kernelcheck_block_stamp + window.object};
  return pointer_to(window.start + address % window_bytes);
}

}  // extern "C"

}  // namespace checker::instructions
