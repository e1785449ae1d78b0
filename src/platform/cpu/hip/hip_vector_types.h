// The vector types without the rest of the runtime.
#pragma once

#include <hip/detail/vector_types.hpp>
