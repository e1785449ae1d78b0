// Has a null stream stand for its host thread's own stream. One file decides so for the program.
#pragma once

#include <hip/detail/streams.hpp>

namespace hip_cpu {

inline const bool asks_for_streams_per_thread = use_streams_per_thread();

}  // namespace hip_cpu
