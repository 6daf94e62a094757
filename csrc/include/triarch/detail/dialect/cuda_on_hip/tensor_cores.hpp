// CUDA's <mma.h>. A source may include it, but using a fragment is a compile error that says why.
#pragma once
#pragma GCC system_header

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
  static_assert(sizeof(T*) == 0,
                "Triarch: AMD's cards have no tensor cores of NVIDIA's shapes. Use cuBLAS, or "
                "write this kernel with rocWMMA under #ifdef __HIP__");
};

}  // namespace wmma
}  // namespace nvcuda
