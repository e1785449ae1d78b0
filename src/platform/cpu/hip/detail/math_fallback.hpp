// Marks a function that gives way to any other of the same name and parameters: a program's own
// rsqrtf for the host, say, or a newer C library's. As a template it is also quick to parse.
#pragma once

#define HIP_CPU_FALLBACK template <typename = void>
