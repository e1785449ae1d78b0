// The constants of CUDA's math library that courses use.
#pragma once

#include <cmath>

#define CUDART_INF HUGE_VAL
#define CUDART_INF_F HUGE_VALF
#define CUDART_NAN (double(NAN))
#define CUDART_NAN_F NAN
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_PI M_PI
#define CUDART_PI_F (float(M_PI))
#define CUDART_PIO2 M_PI_2
#define CUDART_PIO2_F (float(M_PI_2))
#define CUDART_PIO4 M_PI_4
#define CUDART_PIO4_F (float(M_PI_4))
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_TWO_F (float(M_SQRT2))
#define CUDART_LN2 M_LN2
#define CUDART_LN2_F (float(M_LN2))
