#pragma once

#include <cuComplex.h>

#define hipCreal cuCreal
#define hipCrealf cuCrealf
#define hipCimag cuCimag
#define hipCimagf cuCimagf
#define hipCabs cuCabs
#define hipCabsf cuCabsf
#define hipConj cuConj
#define hipConjf cuConjf
#define hipCadd cuCadd
#define hipCaddf cuCaddf
#define hipCsub cuCsub
#define hipCsubf cuCsubf
#define hipCmul cuCmul
#define hipCmulf cuCmulf
#define hipCdiv cuCdiv
#define hipCdivf cuCdivf
#define hipCfma cuCfma
#define hipCfmaf cuCfmaf
#define hipComplex cuComplex
#define make_hipComplex make_cuComplex
#define hipFloatComplex cuFloatComplex
#define make_hipFloatComplex make_cuFloatComplex
#define hipDoubleComplex cuDoubleComplex
#define make_hipDoubleComplex make_cuDoubleComplex
#define hipComplexFloatToDouble cuComplexFloatToDouble
#define hipComplexDoubleToFloat cuComplexDoubleToFloat

// The square of the absolute value, which CUDA lacks.
__host__ __device__ inline double hipCsqabs(hipDoubleComplex z) {
  return z.x * z.x + z.y * z.y;
}
__host__ __device__ inline float hipCsqabsf(hipFloatComplex z) {
  return z.x * z.x + z.y * z.y;
}
