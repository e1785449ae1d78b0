// The operands of cuBLAS's and hipBLAS's calls. They are checked as a copy's would be, and the
// machine's own BLAS multiplies them.
#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include <hip/detail/half_format.hpp>
#include <kernelcheck/matrices.hpp>

#include "run.hpp"

namespace checker::blas {
namespace {

using kernelcheck::Matrix, kernelcheck::Number;

// The operands that this call has read lack the results of work that was left out.
thread_local bool read_stale = false;

std::size_t element_bytes(const Matrix& matrix) {
  return kernelcheck::bits_of(matrix.type) / 8;
}

// Calls `visit` with each stretch of memory that has no gap.
template <typename Visit>
void for_each_stretch(const Matrix& matrix, Action action, Visit visit) {
  const bool is_dense = matrix.stride == matrix.rows;
  const std::size_t bytes = matrix.rows * (is_dense ? matrix.columns : 1) * element_bytes(matrix);
  const Site site = run().context.host_site();
  for (std::int64_t column = 0; bytes > 0 && column < (is_dense ? 1 : matrix.columns); ++column) {
    const Access access =
        locate(site, address_of(matrix.start) + column * matrix.stride * element_bytes(matrix),
               bytes, {action});
    visit(access);
    tell_all([&](auto& analysis) { analysis.transfer(access); });
  }
}

// Calls `visit` with each element's place in memory, and in the list of values.
template <typename Visit>
void for_each_element(const Matrix& matrix, Visit visit) {
  const auto as = [&](auto zero) {
    auto* const start = pointer_to<decltype(zero)>(address_of(matrix.start));
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      for (std::int64_t row = 0; row < matrix.rows; ++row)
        visit(start[column * matrix.stride + row],
              matrix.transposed ? row * matrix.columns + column : column * matrix.rows + row);
    }
  };
  if (matrix.type == Number::f32) return as(float{});
  if (matrix.type == Number::f64) return as(double{});
  if (matrix.type == Number::s32) return as(std::int32_t{});
  if (matrix.type == Number::u64) return as(std::uint64_t{});
  matrix.type == Number::s8 ? as(std::int8_t{}) : as(std::uint16_t{});
}

void require_values(const Matrix& matrix, const Access& stretch) {
  Context& context = run().context;
  read_stale |= stretch.region->stale;
  the<Unset>().for_each_gap(stretch, [&](Span gap) {
    if (context.findings.has(context.sites.line(stretch.site), Kind::global_unset)) return;
    context.report({context.sites.line(stretch.site),
                    Kind::global_unset,
                    {locate(stretch.site, gap.start, gap.bytes, {Action::load})
                             .describe(std::string("for ") + matrix.name + ", this call") +
                         ", which neither the host nor a kernel has written",
                     {context.sites.line(stretch.region->made), "it is allocated here"}},
                    *matrix.name == 'C' ? "fill it first, or make beta 0"
                                        : "an allocation starts as garbage: fill all that is read, "
                                          "with hipMemcpy or hipMemset"});
  });
}

using Dgemm = void(const char*, const char*, const int*, const int*, const int*, const double*,
                   const double*, const int*, const double*, const int*, const double*, double*,
                   const int*, std::size_t, std::size_t);

// Only a program that multiplies needs one.
Dgemm* find_dgemm() {
  const char* const data = std::getenv("XDG_DATA_HOME");
  const char* const home = std::getenv("HOME");
  const std::string own =
      (data != nullptr ? data : std::string(home != nullptr ? home : "") + "/.local/share") +
      "/kernelcheck/blas/lib/";
  for (const std::string& name :
       {std::string("libopenblas.so.0"), own + "libopenblas.so.0", std::string("libblas.so.3")}) {
    if (void* const library = dlopen(name.c_str(), RTLD_LAZY))
      return reinterpret_cast<Dgemm*>(dlsym(library, "dgemm_"));
  }
  return nullptr;
}

}  // namespace
}  // namespace checker::blas

namespace kernelcheck {

using namespace checker;

bool is_in_bounds(const Matrix& matrix, bool writes) {
  if (matrix.rows == 0 || matrix.columns == 0) return true;
  const FromHost from_host;
  Context& context = run().context;
  const std::size_t bytes =
      ((matrix.columns - 1) * matrix.stride + matrix.rows) * blas::element_bytes(matrix);
  const Access whole = locate(context.host_site(), address_of(matrix.start), bytes,
                              {writes ? Action::store : Action::load});
  if (is_usable(whole)) return true;
  Finding finding{context.sites.line(whole.site),
                  Kind::global_bounds,
                  {whole.describe(std::string("for ") + matrix.name + ", this call")},
                  "give it memory from hipMalloc"};
  if (whole.region != nullptr && whole.region->freed != Sites::root) {
    finding.details.emplace_back(context.sites.line(whole.region->freed), "it is freed here");
    finding.remedy = "free it only after its last use";
  } else if (whole.region != nullptr) {
    finding.details.emplace_back(
        context.sites.line(whole.region->made),
        "it is allocated here, with " + counted(whole.region->usable.bytes, "byte"));
    finding.remedy = "mend the sizes or the leading dimension: a matrix lies column by column";
  }
  context.report(finding);
  work_failed();
  return false;
}

std::vector<double> read_matrix(const Matrix& matrix) {
  const FromHost from_host;
  blas::for_each_stretch(matrix, Action::load,
                         [&](const Access& stretch) { blas::require_values(matrix, stretch); });
  std::vector<double> values(matrix.rows * matrix.columns);
  blas::for_each_element(matrix, [&](auto element, std::size_t i) {
    if constexpr (sizeof element == 2) {
      values[i] = matrix.type == Number::f16 ? hip_cpu::Binary16::decode(element)
                                             : hip_cpu::Bfloat16::decode(element);
    } else {
      values[i] = static_cast<double>(element);
    }
  });
  return values;
}

void write_matrix(const Matrix& matrix, const std::vector<double>& values) {
  const FromHost from_host;
  Region* written = nullptr;
  blas::for_each_stretch(matrix, Action::store,
                         [&](const Access& stretch) { written = stretch.region; });
  if (std::exchange(blas::read_stale, false) && written != nullptr) written->stale = true;
  blas::for_each_element(matrix, [&](auto& element, std::size_t i) {
    if constexpr (sizeof element == 2) {
      element = matrix.type == Number::f16
                    ? hip_cpu::Binary16::encode(hip_cpu::Rounding::rn, values[i])
                    : hip_cpu::Bfloat16::encode(hip_cpu::Rounding::rn, values[i]);
    } else {
      element = static_cast<std::decay_t<decltype(element)>>(values[i]);
    }
  });
}

std::vector<double> product_of(const Matrix& a, const Matrix& b) {
  static blas::Dgemm* const dgemm = (InMode(), blas::find_dgemm());
  if (dgemm == nullptr)
    hip_cpu::cannot_model("a product of matrices until `make setup` has installed a BLAS");
  const std::vector<double> left = read_matrix(a), right = read_matrix(b);
  const int m = int(a.transposed ? a.columns : a.rows), k = int(a.transposed ? a.rows : a.columns),
            n = int(b.transposed ? b.rows : b.columns);
  const double one = 1, zero = 0;
  const InMode busy;
  std::vector<double> product(std::size_t(m) * n);
  if (!product.empty() && k > 0)
    dgemm("N", "N", &m, &n, &k, &one, left.data(), &m, right.data(), &k, &zero, product.data(), &m,
          1, 1);
  return product;
}

}  // namespace kernelcheck
