// Faults in inline PTX, <mma.h> and bulk copies. tests/checker/oracle checks their values.
#include <cuda.h>
#include <mma.h>

#include "cases.hpp"

namespace wmma = nvcuda::wmma;

__device__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

CASE(a_load_into_the_next_array, 1, 32, 0) {
  __shared__ int first[32], second[32];
  first[t] = second[t] = t;
  __syncwarp();
  // finds: shared access out of bounds
  // says: of static shared 'first'
  asm("ld.shared.s32 %0, [%1 + 4];"
      : "=r"(data[t])
      : "r"(shared_address(first + t) - (bad ? 0 : 4)));
}

CASE(a_pointer_is_no_shared_address, 1, 1, 0) {
  __shared__ int one;
  // finds: API call misused
  // says: make the address with __cvta_generic_to_shared
  asm volatile("st.shared.s32 [%0], 1;" ::"r"(shared_address(bad ? data : &one)));
}

CASE(a_predicate_leaves_a_register_unset, 1, 2, 0) {
  // finds: uninitialised read of a local variable
  asm("{ .reg .pred p; setp.lt.s32 p, %1, %2; @p mov.s32 %0, 1; }"
      : "=r"(data[t])
      : "r"(t), "r"(bad ? 1 : 2));
}

CASE(a_relaxed_store_hands_nothing_on, 2, 1, 0) {
  if (i == 0) {
    data[1] = 7;
    if (!bad) asm volatile("st.release.gpu.s32 [%0], 1;" ::"l"(data) : "memory");
    if (bad) asm volatile("st.relaxed.gpu.s32 [%0], 1;" ::"l"(data) : "memory");
    return;
  }
  for (int seen = 0; seen == 0;)
    asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(data) : "memory");
  // finds: race on global memory
  data[2] = data[1];
}

CASE(a_vector_atomic_in_shared_memory, 1, 1, 0) {
  __shared__ float4 sum;
  sum = {};
  // finds: API call misused
  // says: it needs an address in global memory
  atomicAdd(bad ? &sum : reinterpret_cast<float4*>(data), make_float4(1, 2, 3, 4));
}

CASE(a_named_barrier_orders_only_its_own, 1, 96, 0) {
  __shared__ int tile[96];
  tile[t] = t;
  if (t < 64) asm volatile("bar.sync 1, 64;" ::: "memory");
  // finds: race on shared memory
  if (t < 32) data[t] = tile[t + (bad ? 64 : 32)];
}

CASE(refused_only_when_reached, 1, 1, 0) {
  // finds: the checker cannot model the instruction wgmma.fence.sync.aligned
  if (bad) asm volatile("wgmma.fence.sync.aligned;");
}

CASE(a_modifier_that_is_not_modelled, 1, 1, 0) {
  // finds: the checker cannot model the instruction add.sat.s32
  if (bad) asm("add.sat.s32 %0, %0, 1;" : "+r"(*data));
}

CASE(a_texture, 1, 1, 0) {
  // finds: the checker cannot model textures
  if (bad) *data = tex1Dfetch<int>(cudaTextureObject_t{}, 0);
}

// Lanes beyond the sixteenth name no row, so their addresses do not matter.
CASE(a_row_past_the_end, 1, 32, 16 * 16) {
  extern __shared__ __align__(16) int rows[];
  rows[t] = rows[32 + t] = t;
  __syncwarp();
  // finds: shared access out of bounds
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
               : "=r"(data[t]), "=r"(data[32 + t])
               : "r"(shared_address(rows) + 16 * t + (bad ? 16 : 0)));
}

CASE(half_a_warp, 1, 32, 0) {
  __shared__ int4 row;
  if (t == 0) row = {};
  __syncwarp();
  if (bad && t >= 16) return;
  // finds: API call misused
  // says: needs every lane of its warp
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
               : "=r"(data[t])
               : "r"(shared_address(&row)));
}

using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// An unset row of A spoils only its own row of the product.
CASE(an_unset_row, 1, 32, 0) {
  __shared__ alignas(32) half a[16][16], b[16][16];
  __shared__ alignas(32) float product[16][16];
  for (int at = t; at < 256; at += 32) {
    b[at / 16][at % 16] = 1;
    if (at < 240) a[at / 16][at % 16] = 1;
  }
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  Sum sum;
  wmma::fill_fragment(sum, 0);
  // finds: uninitialised read of shared memory
  wmma::load_matrix_sync(left, a[0], 16);
  wmma::load_matrix_sync(right, b[0], 16);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(product[0], sum, 16, wmma::mem_row_major);
  __syncwarp();
  data[t] = product[bad ? 15 : 14][t % 16] == 16;
}

CASE(a_store_is_no_barrier, 1, 32, 0) {
  __shared__ alignas(32) float staged[256];
  Sum sum;
  wmma::fill_fragment(sum, 1);
  wmma::store_matrix_sync(staged, sum, 16, wmma::mem_row_major);
  if (!bad) __syncwarp();
  // finds: race on shared memory
  // says: __syncwarp()
  data[t] = staged[t] == 1;
}

CASE(rows_out_of_step, 1, 32, 0) {
  __shared__ alignas(32) float staged[16 * 20];
  Sum sum;
  wmma::fill_fragment(sum, 1);
  // finds: API call misused
  // says: a multiple of 16 bytes
  wmma::store_matrix_sync(staged, sum, bad ? 17 : 20, wmma::mem_row_major);
}

struct Barrier {
  __device__ void init(unsigned count) {
    if (threadIdx.x == 0)
      asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at), "r"(count) : "memory");
    __syncthreads();
  }
  __device__ void expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at), "r"(bytes)
                 : "memory");
  }
  __device__ void load(void* to, const void* from) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 128, "
        "[%2];" ::"r"(shared_address(to)),
        "l"(from), "r"(at)
        : "memory");
  }
  unsigned at;
};

// A macro, so that a finding names its caller's line.
#define WAIT(barrier, parity)                                                                     \
  asm volatile(                                                                                   \
      "{ .reg .pred p; WAIT: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra WAIT; }" :: \
          "r"((barrier).at),                                                                      \
      "r"(parity)                                                                                 \
      : "memory")

#define TILE_AND_BARRIER               \
  __shared__ alignas(16) int tile[32]; \
  __shared__ unsigned long long word;  \
  Barrier barrier {                    \
    shared_address(&word)              \
  }

CASE(never_initialised, 1, 1, 0) {
  TILE_AND_BARRIER;
  if (!bad) barrier.init(1);
  // finds: API call misused
  // says: this mbarrier has not been initialised
  WAIT(barrier, 1);
}

CASE(only_one_thread_waits, 1, 32, 0) {
  TILE_AND_BARRIER;
  barrier.init(1);
  if (t == 0) barrier.expect(128), barrier.load(tile, data);
  if (bad) __syncthreads();
  if (t == 0) WAIT(barrier, 0);
  if (!bad) __syncthreads();
  // finds: asynchronous copy not awaited
  // says: has not seen its barrier's phase end
  data[32 + t] = tile[t];
}

CASE(the_wrong_parity, 1, 1, 0) {
  TILE_AND_BARRIER;
  barrier.init(1);
  for (int round = 0; round < 2; ++round) {
    barrier.expect(128), barrier.load(tile, data);
    WAIT(barrier, bad ? 0 : round);
    // finds: asynchronous copy not awaited
    data[32] = tile[0];
  }
}

CASE(the_wrong_number_of_bytes, 1, 32, 0) {
  TILE_AND_BARRIER;
  barrier.init(1);
  if (t == 0) barrier.expect(bad ? 256 : 128), barrier.load(tile, data);
  // finds: wait that never ends
  // says: it lacks 128 bytes
  WAIT(barrier, 0);
}

CASE(a_wait_hands_nothing_on, 1, 32, 0) {
  TILE_AND_BARRIER;
  __shared__ int scale;
  barrier.init(1);
  if (t == 0 && !bad) scale = 2;
  if (t == 0) barrier.expect(128), barrier.load(tile, data);
  if (t == 0 && bad) scale = 2;
  WAIT(barrier, 0);
  // finds: race on shared memory
  data[32 + t] = tile[t] * scale;
}

#define STORE(to, from)                                               \
  asm volatile(                                                       \
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128; " \
      "cp.async.bulk.commit_group;" ::"l"(to),                        \
      "r"(shared_address(from))                                       \
      : "memory")

CASE(no_proxy_fence, 1, 32, 0) {
  __shared__ alignas(16) int tile[32];
  tile[t] = t;
  if (!bad || t == 0) asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  // finds: race on shared memory
  // says: with no proxy fence between
  if (t == 0) STORE(data, tile);
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

CASE(a_store_outlives_its_block, 1, 32, 0) {
  __shared__ alignas(16) int tile[32];
  tile[t] = t;
  __syncthreads();
  if (t != 0) return;
  asm volatile("fence.proxy.async;" ::: "memory");
  // finds: asynchronous copy not awaited
  // says: its block ends before it waits
  STORE(data, tile);
  if (!bad) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

// Rows of 64 bytes have the 64-byte swizzle. To undo another leaves the row, and at last the tile.
__global__ void unswizzle(const __grid_constant__ CUtensorMap map, unsigned span) {
  __shared__ alignas(1024) int tile[8 * 16];
  __shared__ unsigned long long word;
  Barrier barrier{shared_address(&word)};
  barrier.init(1);
  barrier.expect(sizeof tile);
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, "
      "0}], [%2];" ::"r"(shared_address(tile)),
      "l"(&map), "r"(barrier.at)
      : "memory");
  WAIT(barrier, 0);
  const int* const last_row = tile + 7 * 16;
  // finds: shared access out of bounds
  assert(last_row[7 / (128 / span) * 4] == 7 * 16);
}

HOST_CASE(the_wrong_swizzle) {
  int* const data = zeros();
  const int marker = 7 * 16;
  cudaMemcpy(data + marker, &marker, sizeof marker, cudaMemcpyHostToDevice);
  CUtensorMap map;
  const cuuint64_t sizes[] = {16, 8}, pitches[] = {64}, odd_pitches[] = {68};
  const cuuint32_t box[] = {16, 8}, steps[] = {1, 1};
  for (const cuuint64_t* const given : {bad ? odd_pitches : pitches, pitches}) {
    // finds: API call misused
    // says: each stride of a tensor is a multiple of 16 bytes
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, sizes, given, box, steps,
                           CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_64B,
                           CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  }
  unswizzle<<<1, 1>>>(map, bad ? 128 : 64);
}

CASES_MAIN
