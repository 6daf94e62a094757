// The project's kernel. Any compiler can read this header.
#pragma once

#include <cstddef>

// Returns "cuda", "hip", "sycl" or "cpu".
const char* backend();

// Queues out = a * x + y in the stream, for arrays in the device's memory. The stream is a
// cudaStream_t, a hipStream_t or a sycl::queue*, and null is the default one.
void axpy(float a, const float* x, const float* y, float* out, std::size_t n, void* stream);

// Computes the same for arrays in the host's memory, which a GPU needs a copy of.
void axpy_on_host(float a, const float* x, const float* y, float* out, std::size_t n);
