// The vector ALU. Each meaning is a function of one lane, whose types give the operands' widths.
#include "arithmetic.hpp"
#include "wave.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace emulator {
namespace {

using In = const Instruction&;

// A result with a bit for a lane mask, which is the second operand.
template <class T>
struct Carried {
  T value;
  bool carry;
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, U64, U32>;

template <class T>
Bits<T> to_bits(T value) {
  if constexpr (std::is_same_v<T, I16>) return U16(value);
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    return std::bit_cast<Bits<T>>(value);
  }
}

// A bool is a lane's bit in a mask.
template <class T>
struct Source {
  alignas(64) Bits<T> room[lanes];
  const Bits<T>* values;

  Source(const Wave& w, const Operand& from) {
    if constexpr (std::is_same_v<T, bool>) {
      values = w.bits(from, room);
    } else if constexpr (sizeof(T) == 8) {
      values = w.pairs(from, room, std::is_same_v<T, double>);
    } else {
      values = w.words(from, room);
    }
  }
  T operator[](unsigned lane) const {
    if constexpr (std::is_integral_v<T>) {
      return T(values[lane]);
    } else {
      return std::bit_cast<T>(values[lane]);
    }
  }
};

template <class R>
struct Result {
  static constexpr unsigned operands = 1;
  alignas(64) Bits<R> values[lanes];

  void put(unsigned lane, R value) { values[lane] = to_bits(value); }
  void write(Wave& w, const Operand* to) const {
    if constexpr (std::is_same_v<R, bool>) {
      w.write_mask(to->number, values);
    } else {
      w.write(to->number, values);
    }
  }
};

template <class T>
struct Result<Carried<T>> {
  static constexpr unsigned operands = 2;
  Result<T> values;
  Result<bool> carries;

  void put(unsigned lane, Carried<T> both) {
    values.put(lane, both.value);
    carries.put(lane, both.carry);
  }
  void write(Wave& w, const Operand* to) const {
    values.write(w, to);
    carries.write(w, to + 1);
  }
};

template <class F, class R, class... Sources>
Handler by_signature(R (F::*)(Sources...) const) {
  return [](Wave& w, In i) {
    Result<R> result;
    const auto compute = [&](const Source<Sources>&... sources) {
#pragma GCC ivdep
      for (unsigned lane = 0; lane < lanes; ++lane) result.put(lane, F{}(sources[lane]...));
    };
    [&]<std::size_t... n>(std::index_sequence<n...>) {
      compute(Source<Sources>(w, i.op[Result<R>::operands + n])...);
    }(std::index_sequence_for<Sources...>{});
    result.write(w, i.op);
  };
}

template <class F>
Handler valu(F) {
  return by_signature(&F::operator());
}

template <class T>
void add_comparisons(Table& t, const std::string& type) {
  t["v_cmp_eq_" + type] = valu([](T a, T b) { return a == b; });
  t["v_cmp_lt_" + type] = valu([](T a, T b) { return a < b; });
  t["v_cmp_le_" + type] = valu([](T a, T b) { return a <= b; });
  t["v_cmp_gt_" + type] = valu([](T a, T b) { return a > b; });
  t["v_cmp_ge_" + type] = valu([](T a, T b) { return a >= b; });
  t[(std::is_integral_v<T> ? "v_cmp_ne_" : "v_cmp_neq_") + type] =
      valu([](T a, T b) { return a != b; });
}

template <class T>
void add_extremes(Table& t, const std::string& type) {
  t["v_min_" + type] = valu([](T a, T b) { return std::min(a, b); });
  t["v_max_" + type] = valu([](T a, T b) { return std::max(a, b); });
  t["v_min3_" + type] = valu([](T a, T b, T c) { return std::min(std::min(a, b), c); });
  t["v_max3_" + type] = valu([](T a, T b, T c) { return std::max(std::max(a, b), c); });
  t["v_med3_" + type] =
      valu([](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); });
}

template <class T>
bool in_class(T value, U32 classes) {
  const bool quiet = to_bits(value) >> (std::numeric_limits<T>::digits - 2) & 1;
  if (std::isnan(value)) return classes >> quiet & 1;
  const int size = std::isinf(value) ? 3 : std::isnormal(value) ? 2 : value != 0;
  return classes >> (std::signbit(value) ? 5 - size : 6 + size) & 1;
}

template <class Integer>
Integer saturated(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0 : Integer(std::clamp<double>(value, Limits::min(), Limits::max()));
}

// Where the hardware approximates, as in rcp, rsq and sqrt, the result here is correctly rounded.
template <class T>
void add_floats(Table& t, const std::string& type) {
  add_comparisons<T>(t, type);
  t["v_cmp_nlt_" + type] = valu([](T a, T b) { return !(a < b); });
  t["v_cmp_nle_" + type] = valu([](T a, T b) { return !(a <= b); });
  t["v_cmp_ngt_" + type] = valu([](T a, T b) { return !(a > b); });
  t["v_cmp_nge_" + type] = valu([](T a, T b) { return !(a >= b); });
  t["v_cmp_lg_" + type] = valu([](T a, T b) { return a < b || a > b; });
  t["v_cmp_nlg_" + type] = valu([](T a, T b) { return !(a < b || a > b); });
  t["v_cmp_o_" + type] = valu([](T a, T b) { return !std::isunordered(a, b); });
  t["v_cmp_u_" + type] = valu([](T a, T b) { return std::isunordered(a, b); });
  t["v_cmp_class_" + type] = valu([](T a, U32 classes) { return in_class(a, classes); });

  t["v_add_" + type] = valu([](T a, T b) { return a + b; });
  t["v_mul_" + type] = valu([](T a, T b) { return a * b; });
  t["v_fma_" + type] = t["v_fmac_" + type] = valu([](T a, T b, T c) { return std::fma(a, b, c); });
  t["v_min_" + type] = valu([](T a, T b) { return std::fmin(a, b); });
  t["v_max_" + type] = valu([](T a, T b) { return std::fmax(a, b); });
  t["v_rcp_" + type] = valu([](T a) { return 1 / a; });
  t["v_sqrt_" + type] = valu([](T a) { return std::sqrt(a); });
  t["v_rsq_" + type] = valu([](T a) { return 1 / std::sqrt(a); });
  t["v_trunc_" + type] = valu([](T a) { return std::trunc(a); });
  t["v_floor_" + type] = valu([](T a) { return std::floor(a); });
  t["v_ceil_" + type] = valu([](T a) { return std::ceil(a); });
  t["v_rndne_" + type] = valu([](T a) { return std::nearbyint(a); });
  t["v_fract_" + type] =
      valu([](T a) { return std::min(a - std::floor(a), std::nextafter(T{1}, T{0})); });
  t["v_ldexp_" + type] = valu([](T a, I32 by) { return std::ldexp(a, by); });
  t["v_frexp_mant_" + type] = valu([](T a) {
    int exponent;
    return std::frexp(a, &exponent);
  });
  t["v_frexp_exp_i32_" + type] =
      valu([](T a) { return a != 0 && std::isfinite(a) ? std::ilogb(a) + 1 : 0; });
  // These three only ever make up a correctly rounded division, so the last one does it all.
  t["v_div_scale_" + type] = valu([](T a) { return Carried<T>{a, false}; });
  t["v_div_fmas_" + type] = t["v_fma_" + type];
  t["v_div_fixup_" + type] = valu([](T, T below, T above) { return above / below; });

  t["v_cvt_" + type + "_u32"] = valu([](U32 a) { return T(a); });
  t["v_cvt_" + type + "_i32"] = valu([](I32 a) { return T(a); });
  t["v_cvt_u32_" + type] = valu([](T a) { return saturated<U32>(a); });
  t["v_cvt_i32_" + type] = valu([](T a) { return saturated<I32>(a); });
}

void add_single_precision(Table& t) {
  constexpr double turn = 2 * std::numbers::pi;
  t["v_sub_f32"] = valu([](float a, float b) { return a - b; });
  t["v_subrev_f32"] = valu([](float a, float b) { return b - a; });
  t["v_fmamk_f32"] = t["v_fmaak_f32"] = t["v_fma_f32"];
  t["v_rcp_iflag_f32"] = t["v_rcp_f32"];
  t["v_exp_f32"] = valu([](float a) { return std::exp2(a); });
  t["v_log_f32"] = valu([](float a) { return std::log2(a); });
  t["v_sin_f32"] = valu([](float a) { return float(std::sin(turn * a)); });
  t["v_cos_f32"] = valu([](float a) { return float(std::cos(turn * a)); });
  t["v_cvt_f32_f64"] = valu([](double a) { return float(a); });
  t["v_cvt_f64_f32"] = valu([](float a) { return double{a}; });
  t["v_cvt_f32_ubyte0"] = valu([](U32 a) { return float(a & 255); });
}

Carried<U32> sum(U32 a, U32 b, bool carry = false) {
  return {a + b + carry, (U64{a} + b + carry) >> 32 != 0};
}

Carried<U32> difference(U32 a, U32 b, bool borrow = false) {
  return {a - b - borrow, (U64{a} - b - borrow) >> 32 != 0};
}

U32 u24(U32 a) {
  return a & 0xffffff;
}

I64 i24(U32 a) {
  return I32(a << 8) >> 8;
}

void add_integers(Table& t) {
  t["v_add_u32"] = valu([](U32 a, U32 b) { return a + b; });
  t["v_sub_u32"] = valu([](U32 a, U32 b) { return a - b; });
  t["v_subrev_u32"] = valu([](U32 a, U32 b) { return b - a; });
  t["v_add_u32 clamp"] = valu([](U32 a, U32 b) { return a + std::min(b, ~a); });
  t["v_sub_u32 clamp"] = valu([](U32 a, U32 b) { return a - std::min(a, b); });
  t["v_add3_u32"] = valu([](U32 a, U32 b, U32 c) { return a + b + c; });
  t["v_add_co_u32"] = valu([](U32 a, U32 b) { return sum(a, b); });
  t["v_sub_co_u32"] = valu([](U32 a, U32 b) { return difference(a, b); });
  t["v_subrev_co_u32"] = valu([](U32 a, U32 b) { return difference(b, a); });
  t["v_addc_co_u32"] = valu([](U32 a, U32 b, bool c) { return sum(a, b, c); });
  t["v_subb_co_u32"] = valu([](U32 a, U32 b, bool c) { return difference(a, b, c); });
  t["v_subbrev_co_u32"] = valu([](U32 a, U32 b, bool c) { return difference(b, a, c); });
  t["v_mul_lo_u32"] = valu([](U32 a, U32 b) { return a * b; });
  t["v_mul_hi_u32"] = valu([](U32 a, U32 b) { return U32(U64{a} * b >> 32); });
  t["v_mul_hi_i32"] = valu([](I32 a, I32 b) { return I32(I64{a} * b >> 32); });
  t["v_mul_u32_u24"] = valu([](U32 a, U32 b) { return u24(a) * u24(b); });
  t["v_mul_i32_i24"] = valu([](U32 a, U32 b) { return U32(i24(a) * i24(b)); });
  t["v_mul_hi_u32_u24"] = valu([](U32 a, U32 b) { return U32(U64{u24(a)} * u24(b) >> 32); });
  t["v_mul_hi_i32_i24"] = valu([](U32 a, U32 b) { return U32(i24(a) * i24(b) >> 32); });
  t["v_mad_u32_u24"] = valu([](U32 a, U32 b, U32 c) { return u24(a) * u24(b) + c; });
  t["v_mad_i32_i24"] = valu([](U32 a, U32 b, U32 c) { return U32(i24(a) * i24(b) + c); });
  t["v_mad_u64_u32"] =
      valu([](U32 a, U32 b, U64 c) { return Carried<U64>{U64{a} * b + c, U64{a} * b + c < c}; });
  t["v_mad_i64_i32"] = valu([](I32 a, I32 b, I64 c) {
    const __int128 exact = __int128{a} * b + c;
    return Carried<I64>{I64(exact), exact < 0};
  });
  t["v_add_lshl_u32"] = valu([](U32 a, U32 b, U32 by) { return (a + b) << (by & 31); });
  t["v_lshl_add_u32"] = valu([](U32 a, U32 by, U32 c) { return (a << (by & 31)) + c; });
  t["v_lshl_add_u64"] = valu([](U64 a, U32 by, U64 c) { return (a << (by & 7)) + c; });
  t["v_xad_u32"] = valu([](U32 a, U32 b, U32 c) { return (a ^ b) + c; });

  t["v_add_u16"] = valu([](U32 a, U32 b) { return U16(a + b); });
  t["v_sub_u16"] = valu([](U32 a, U32 b) { return U16(a - b); });
  t["v_subrev_u16"] = valu([](U32 a, U32 b) { return U16(b - a); });
  t["v_mul_lo_u16"] = valu([](U32 a, U32 b) { return U16(a * b); });
  t["v_mad_legacy_u16"] = valu([](U32 a, U32 b, U32 c) { return U16(a * b + c); });
  t["v_min_u16"] = valu([](U16 a, U16 b) { return std::min(a, b); });
  t["v_max_u16"] = valu([](U16 a, U16 b) { return std::max(a, b); });
}

U32 permuted_bytes(U32 high, U32 low, U32 selectors) {
  const U64 from = U64{high} << 32 | low;
  U32 result = 0;
  for (int at = 0; at < 32; at += 8) {
    const U32 which = selectors >> at & 255;
    const bool ones = which < 12 ? from >> (16 * (which & 3) + 15) & 1 : which > 12;
    result |= U32(which < 8 ? from >> 8 * which & 255 : 255 * ones) << at;
  }
  return result;
}

U32 by_truth_table(U32 a, U32 b, U32 c, U32 table) {
  U32 result = 0;
  for (int row = 0; row < 8; ++row) {
    result |= -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

template <class T>
void add_shifts(Table& t, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  static constexpr Bits<T> last = 8 * sizeof(T) - 1;
  t["v_lshlrev_b" + bits] = valu([](U32 by, T a) { return T(a << (by & last)); });
  t["v_lshrrev_b" + bits] = valu([](U32 by, T a) { return T(a >> (by & last)); });
  t["v_ashrrev_i" + bits] = valu([](U32 by, Signed a) { return Signed(a >> (by & last)); });
}

void add_bit_operations(Table& t) {
  t["v_mov_b32"] = [](Wave& w, In i) {
    Operand from = i.op[1];
    if (from.kind == Operand::vector) from.number += w.source_index;
    U32 values[lanes];
    std::memmove(values, w.words(from, values), sizeof values);
    w.write(i.op[0].number + w.result_index, values);
  };
  t["v_accvgpr_read_b32"] = t["v_accvgpr_write_b32"] = t["v_accvgpr_mov_b32"] = t["v_mov_b32"];
  t["v_mov_b64"] = valu([](U64 a) { return a; });
  t["v_cndmask_b32"] = valu([](U32 a, U32 b, bool second) { return second ? b : a; });
  t["v_not_b32"] = valu([](U32 a) { return ~a; });
  t["v_and_b32"] = valu([](U32 a, U32 b) { return a & b; });
  t["v_or_b32"] = valu([](U32 a, U32 b) { return a | b; });
  t["v_xor_b32"] = valu([](U32 a, U32 b) { return a ^ b; });
  t["v_xnor_b32"] = valu([](U32 a, U32 b) { return ~(a ^ b); });
  t["v_or3_b32"] = valu([](U32 a, U32 b, U32 c) { return a | b | c; });
  t["v_and_or_b32"] = valu([](U32 a, U32 b, U32 c) { return (a & b) | c; });
  t["v_lshl_or_b32"] = valu([](U32 a, U32 by, U32 c) { return a << (by & 31) | c; });
  t["v_bitop3_b32"] = valu([](U32 a, U32 b, U32 c, U32 f) { return by_truth_table(a, b, c, f); });
  t["v_bitop3_b16"] =
      valu([](U32 a, U32 b, U32 c, U32 f) { return U16(by_truth_table(a, b, c, f)); });
  t["v_bfi_b32"] = valu([](U32 mask, U32 a, U32 b) { return (mask & a) | (~mask & b); });
  t["v_bfe_u32"] = valu([](U32 a, U32 at, U32 n) { return bit_field(a, at, n & 31); });
  t["v_bfe_i32"] = valu([](I32 a, U32 at, U32 n) { return bit_field(a, at, n & 31); });
  t["v_bfm_b32"] = valu([](U32 n, U32 at) { return ((1u << (n & 31)) - 1) << (at & 31); });
  t["v_bfrev_b32"] = valu([](U32 a) { return reversed(a); });
  t["v_bcnt_u32_b32"] = valu([](U32 a, U32 b) { return std::popcount(a) + b; });
  t["v_ffbl_b32"] = valu([](U32 a) { return lowest_one(a); });
  t["v_ffbh_u32"] = valu([](U32 a) { return leading_zeros(a); });
  t["v_ffbh_i32"] = valu([](I32 a) { return leading_zeros(U32(a < 0 ? ~a : a)); });
  t["v_alignbit_b32"] =
      valu([](U32 a, U32 b, U32 by) { return U32((U64{a} << 32 | b) >> (by & 31)); });
  t["v_perm_b32"] = valu([](U32 a, U32 b, U32 c) { return permuted_bytes(a, b, c); });
}

template <int half>
void count_lower_lanes(Wave& w, In i) {
  const Source<U32> mask(w, i.op[1]), start(w, i.op[2]);
  U32 counts[lanes];
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const U32 lower = ((U64{1} << lane) - 1) >> 32 * half;
    counts[lane] = start[lane] + std::popcount(mask[lane] & lower);
  }
  w.write(i.op[0].number, counts);
}

void add_across_lanes(Table& t) {
  t["v_mbcnt_lo_u32_b32"] = count_lower_lanes<0>;
  t["v_mbcnt_hi_u32_b32"] = count_lower_lanes<1>;
  t["v_readlane_b32"] = [](Wave& w, In i) {
    w.s[i.op[0].number] = w.v[i.op[1].number][w.get<U32>(i.op[2]) % lanes];
  };
  t["v_writelane_b32"] = [](Wave& w, In i) {
    w.v[i.op[0].number][w.get<U32>(i.op[2]) % lanes] = w.get<U32>(i.op[1]);
  };
  t["v_readfirstlane_b32"] = [](Wave& w, In i) {
    w.s[i.op[0].number] = w.v[i.op[1].number][std::countr_zero(w.active()) % lanes];
  };
}

// One half of source n. A constant's upper half is 0.
Source<float> half_of(const Wave& w, In i, unsigned n, bool upper, bool negated = false) {
  Operand half = i.op[n + 1];
  half.number += upper;
  if (upper) half.word = 0;
  half.neg = negated;
  return {w, half};
}

// Two floats at once, each from the halves of the sources that the modifiers select.
template <class F>
Handler packed(F) {
  return [](Wave& w, In i) {
    Result<float> results[2];
    for (const bool upper : {false, true}) {
      const unsigned select = upper ? i.op_sel_hi : i.op_sel, negate = upper ? i.neg_hi : i.neg_lo;
      const auto source = [&](int n) { return half_of(w, i, n, select >> n & 1, negate >> n & 1); };
      const Source<float> a = source(0), b = source(1), c = source(2);
      for (unsigned l = 0; l < lanes; ++l) results[upper].put(l, F{}(a[l], b[l], c[l]));
    }
    for (const bool upper : {false, true}) w.write(i.op[0].number + upper, results[upper].values);
  };
}

void add_packed(Table& t) {
  t["v_pk_add_f32"] = packed([](float a, float b, float) { return a + b; });
  t["v_pk_mul_f32"] = packed([](float a, float b, float) { return a * b; });
  t["v_pk_fma_f32"] = packed([](float a, float b, float c) { return std::fma(a, b, c); });
  t["v_pk_mov_b32"] = [](Wave& w, In i) {
    U32 halves[2][lanes];
    for (const int n : {0, 1}) {
      std::copy_n(half_of(w, i, n, i.op_sel >> n & 1).values, lanes, halves[n]);
    }
    for (const int n : {0, 1}) w.write(i.op[0].number + n, halves[n]);
  };
}

}  // namespace

void with_dpp(Wave& w, In i) {
  const Dpp& dpp = *i.dpp;
  const U64 active = w.active();
  U64 absent = 0;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const int from = dpp.from[lane];
    const bool there = from >= 0 && active >> from & 1;
    w.v[spare][lane] = there ? w.v[dpp.source.number][from] : 0;
    absent |= U64{!there} << lane;
  }
  w.set(exec, active & dpp.enabled & ~(dpp.zero_if_absent ? 0 : absent));
  i.inner(w, i);
  w.set(exec, active);
}

void with_sdwa(Wave& w, In i) {
  for (const int n : {0, 1}) {
    const auto [whole, shift, bits] = i.sdwa->sources[n];
    if (bits == 32) continue;
    const Source<U32> from(w, whole);
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const U32 on_top = from[lane] << (32 - bits - shift);
      w.v[spare + n][lane] = whole.sext ? I32(on_top) >> (32 - bits) : on_top >> (32 - bits);
    }
  }
  i.inner(w, i);
  const auto& [whole, shift, bits] = i.sdwa->destination;
  if (bits == 32) return;
  const U32 part = ((1u << bits) - 1) << shift, kept = i.sdwa->preserve ? ~part : 0;
  U32* const result = w.v[spare + 2];
  for (unsigned lane = 0; lane < lanes; ++lane) {
    result[lane] = (result[lane] << shift & part) | (w.v[whole.number][lane] & kept);
  }
  w.write(whole.number, result);
}

void add_vector_instructions(Table& t) {
  add_comparisons<U16>(t, "u16");
  add_comparisons<I16>(t, "i16");
  add_comparisons<U32>(t, "u32");
  add_comparisons<I32>(t, "i32");
  add_comparisons<U64>(t, "u64");
  add_comparisons<I64>(t, "i64");
  add_extremes<U32>(t, "u32");
  add_extremes<I32>(t, "i32");
  add_shifts<U16>(t, "16");
  add_shifts<U32>(t, "32");
  add_shifts<U64>(t, "64");
  add_floats<float>(t, "f32");
  add_floats<double>(t, "f64");
  add_single_precision(t);
  add_integers(t);
  add_bit_operations(t);
  add_across_lanes(t);
  add_packed(t);
}

}  // namespace emulator
