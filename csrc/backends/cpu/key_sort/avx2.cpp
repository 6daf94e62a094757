// KeyKernels for x86 processors with AVX2.
#include "backends/cpu/key_sort/quicksort.hpp"

#include <immintrin.h>

namespace triarch::impl {
namespace {

template <class T>
struct Avx2 {
  using Item = T;
  typedef T Vector __attribute__((vector_size(32)));
  static constexpr int lanes = 32 / sizeof(T);
  static constexpr Permutations<lanes, 8 / lanes> permutations{};

  static std::size_t split(Vector vector, Vector pivots, T* left, T* right) {
    const auto is_less = reinterpret_cast<__m256i>(vector < pivots);
    const int mask = lanes == 8 ? _mm256_movemask_ps(_mm256_castsi256_ps(is_less))
                                : _mm256_movemask_pd(_mm256_castsi256_pd(is_less));
    const __m256i order = _mm256_cvtepu8_epi32(
        _mm_loadl_epi64(reinterpret_cast<const __m128i*>(permutations.of[mask])));
    const __m256i both = _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(vector), order);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(left), both);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(right - lanes), both);
    return __builtin_popcount(mask);
  }

  static Vector load_first(const T* from, int count) {
    return reinterpret_cast<Vector>(
        _mm256_maskload_epi32(reinterpret_cast<const int*>(from), first_lanes(count)));
  }
  static void store_first(T* to, Vector vector, int count) {
    _mm256_maskstore_epi32(reinterpret_cast<int*>(to), first_lanes(count),
                           reinterpret_cast<__m256i>(vector));
  }

  static __m256i first_lanes(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count * (8 / lanes)),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
};

}  // namespace

constexpr AllKeyKernels avx2_key_kernels{
    KeyLoops<std::int8_t, 32>::kernels, KeyLoops<std::int16_t, 32>::kernels,
    with_quicksort<Avx2<std::int32_t>>(), with_quicksort<Avx2<std::int64_t>>()};

}  // namespace triarch::impl
