// What each compiled file tells the checker about itself when the program starts.
#pragma once

#include <cstddef>

namespace kernelcheck {

// Every variable that kernels may touch has this much room on each side.
inline constexpr std::size_t gap_bytes = std::size_t{1} << 17;

// A GPU points every extern array at one buffer. So does the checker, but it maps that buffer at
// several addresses, to see through which array an access came.
struct alignas(gap_bytes / 2) View {
  char before[2 * gap_bytes];
  char bytes[2 * gap_bytes];
  char after[4 * gap_bytes];
};
inline constexpr std::size_t view_count = 16;

enum class Space : std::size_t { shared, device, constant, managed };

struct Parameter {
  std::size_t bytes;
  bool points_to_const;
};

// What a kernel's stub knows of it.
struct Kernel {
  const char* name;
  const char* parameter_names;  // Each ends in a comma.
  const Parameter* parameters;
  std::size_t parameter_count, most_threads;
  void (*call)(void* body, void* const* arguments);
};

struct KernelRow {
  const void* stub;
  const Kernel* kernel;
  void *watched, *fast;  // Its bodies, where it has them.
  std::size_t static_bytes, reads_volatile;
};

struct VariableRow {
  void* start;
  std::size_t bytes;
  const char* name;
  Space space;
};

struct TextRow {
  const char* file;
  std::size_t number;  // Of a line, or of a view.
  const char* text;
};

template <typename Row>
struct Rows {
  const Row *first, *beyond;

  [[nodiscard]] const Row* begin() const { return first; }
  [[nodiscard]] const Row* end() const { return beyond; }
};

struct Unit {
  const char* sources;  // The folder that holds the platform and the checker.
  const char* arch;     // If one was chosen.
  std::size_t cuda;
  Rows<char> constants;  // The literals and tables of device code.
  Rows<KernelRow> kernels;
  Rows<VariableRow> variables;
  Rows<TextRow> views, notes, allowances;
};

void add(const Unit& unit);

}  // namespace kernelcheck
