// A PyTorch extension with one fault. docs/pytorch.md walks through it.
#include <torch/extension.h>

template <typename T>
__global__ void sum_rows(T* sums, const T* x, int cols) {
  extern __shared__ float partial[];
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) sum += x[blockIdx.x * cols + col];
  partial[threadIdx.x] = sum;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

torch::Tensor row_sums(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous() && x.dim() == 2);
  auto sums = torch::empty({x.size(0)}, x.options());
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "row_sums", [&] {
    const int bytes = 64 * sizeof(scalar_t);
    sum_rows<<<x.size(0), 64, bytes>>>(sums.data_ptr<scalar_t>(), x.data_ptr<scalar_t>(),
                                       x.size(1));
  });
  return sums;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("row_sums", &row_sums);
}
