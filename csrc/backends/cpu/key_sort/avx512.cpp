// KeyKernels for x86 processors with AVX-512 F, BW and DQ, which all have BMI2.
#include "backends/cpu/key_sort/quicksort.hpp"

#include <immintrin.h>

namespace triarch::impl {
namespace {

// Returns a mask of the first `count` lanes. `count` must be less than 256.
unsigned first_lanes(int count) {
  return _bzhi_u32(~0u, count < 0 ? 0 : count);
}

// The lanes are compressed in a register, as AMD's Zen 4 is slow to compress them into memory.
struct Of32Bits {
  using Item = std::int32_t;
  using Vector = Item __attribute__((vector_size(64)));

  static std::size_t split(Vector vector, Vector pivots, Item* left, Item* right) {
    const auto items = reinterpret_cast<__m512i>(vector);
    const __mmask16 mask = _mm512_cmplt_epi32_mask(items, reinterpret_cast<__m512i>(pivots));
    const std::size_t less = __builtin_popcount(mask);
    _mm512_storeu_si512(left, _mm512_maskz_compress_epi32(mask, items));
    _mm512_mask_storeu_epi32(right - 16 + less, static_cast<__mmask16>(0xffffu >> less),
                             _mm512_maskz_compress_epi32(_mm512_knot(mask), items));
    return less;
  }

  static Vector load_first(const Item* from, int count) {
    return reinterpret_cast<Vector>(_mm512_maskz_loadu_epi32(first_lanes(count), from));
  }
  static void store_first(Item* to, Vector vector, int count) {
    _mm512_mask_storeu_epi32(to, first_lanes(count), reinterpret_cast<__m512i>(vector));
  }
};

struct Of64Bits {
  using Item = std::int64_t;
  using Vector = Item __attribute__((vector_size(64)));
  static constexpr Permutations<8> permutations{};

  static std::size_t split(Vector vector, Vector pivots, Item* left, Item* right) {
    const auto items = reinterpret_cast<__m512i>(vector);
    const __mmask8 mask = _mm512_cmplt_epi64_mask(items, reinterpret_cast<__m512i>(pivots));
    const __m512i order = _mm512_maskz_cvtepu8_epi64(
        0xff, _mm_loadl_epi64(reinterpret_cast<const __m128i*>(permutations.of[mask])));
    const __m512i both = _mm512_maskz_permutexvar_epi64(0xff, order, items);
    _mm512_storeu_si512(left, both);
    _mm512_storeu_si512(right - 8, both);
    return __builtin_popcount(mask);
  }

  static Vector load_first(const Item* from, int count) {
    return reinterpret_cast<Vector>(_mm512_maskz_loadu_epi64(first_lanes(count), from));
  }
  static void store_first(Item* to, Vector vector, int count) {
    _mm512_mask_storeu_epi64(to, first_lanes(count), reinterpret_cast<__m512i>(vector));
  }
};

}  // namespace

constexpr AllKeyKernels avx512_key_kernels{KeyLoops<std::int8_t, 64>::kernels,
                                           KeyLoops<std::int16_t, 64>::kernels,
                                           with_quicksort<Of32Bits>(), with_quicksort<Of64Bits>()};

}  // namespace triarch::impl
