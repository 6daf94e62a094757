// nvcc has one __assert_fail for the host and the device. Sources such as PyTorch's declare it that
// way in the device pass, to assert under NDEBUG too. That declaration would clash with clang's two
// overloads, so a macro redirects the name to a third function that calls them.
#pragma once
#pragma GCC system_header

#if defined(__HIP_DEVICE_COMPILE__)
// The C library declares the host's __assert_fail only once, and only without NDEBUG.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <assert.h>
#pragma pop_macro("NDEBUG")
#include <assert.h>

extern "C" __host__ __device__ inline __attribute__((noreturn)) void triarch_detail_assert_fail(
    const char* assertion, const char* file, unsigned line, const char* function) noexcept {
  __assert_fail(assertion, file, line, function);
  __builtin_trap();
}
#define __assert_fail triarch_detail_assert_fail
#endif
