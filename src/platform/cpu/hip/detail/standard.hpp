// The vendors' headers bring these in, and programs rely on that.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <algorithm>
#include <cassert>
#include <charconv>
#include <chrono>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
