// The vector ALU's instructions on integers and bits, and the operand forms DPP and SDWA.
#include "arithmetic.hpp"
#include "valu.hpp"

#include <algorithm>
#include <limits>

namespace emulator {
namespace {

template <class T>
void add_comparisons(Table& t, const std::string& type) {
  t["v_cmp_eq_" + type] = valu([](T a, T b) { return a == b; });
  t["v_cmp_lt_" + type] = valu([](T a, T b) { return a < b; });
  t["v_cmp_le_" + type] = valu([](T a, T b) { return a <= b; });
  t["v_cmp_gt_" + type] = valu([](T a, T b) { return a > b; });
  t["v_cmp_ge_" + type] = valu([](T a, T b) { return a >= b; });
  t["v_cmp_ne_" + type] = valu([](T a, T b) { return a != b; });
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
  t["v_mad_legacy_u16"] = t["v_mad_u16"] = t["v_mad_i16"] =
      valu([](U32 a, U32 b, U32 c) { return U16(a * b + c); });
  t["v_mad_u32_u16"] = valu([](U16 a, U16 b, U32 c) { return U32{a} * b + c; });
  t["v_mad_i32_i16"] = valu([](I16 a, I16 b, U32 c) { return U32(a * b) + c; });
  t["v_add_u16 clamp"] = valu([](U16 a, U16 b) { return saturated<U16>(a + b); });
  t["v_sub_u16 clamp"] = valu([](U16 a, U16 b) { return saturated<U16>(a - b); });
  t["v_add_i16 clamp"] = valu([](I16 a, I16 b) { return saturated<I16>(a + b); });
  t["v_sub_i16 clamp"] = valu([](I16 a, I16 b) { return saturated<I16>(a - b); });
  t["v_add_i32 clamp"] = valu([](I32 a, I32 b) { return saturated<I32>(I64{a} + b); });
  t["v_sub_i32 clamp"] = valu([](I32 a, I32 b) { return saturated<I32>(I64{a} - b); });
}

// Adds `term` of each pair of Parts of two words to a third.
template <class Part, class Term>
Handler sum_over_parts(Term) {
  return valu([](U32 a, U32 b, U32 sum) {
    for (unsigned at = 0; at < 32; at += 8 * sizeof(Part))
      sum += Term{}(Part(a >> at), Part(b >> at));
    return sum;
  });
}

void add_dot_products(Table& t) {
  const auto product = [](I64 a, I64 b) { return a * b; };
  const auto distance = [](I64 a, I64 b) { return std::abs(a - b); };
  t["v_dot4_u32_u8"] = sum_over_parts<Byte>(product);
  t["v_dot4_i32_i8"] = t["v_dot4c_i32_i8"] = sum_over_parts<signed char>(product);
  t["v_dot2_u32_u16"] = sum_over_parts<U16>(product);
  t["v_dot2_i32_i16"] = t["v_dot2c_i32_i16"] = sum_over_parts<I16>(product);
  t["v_sad_u8"] = sum_over_parts<Byte>(distance);
  t["v_sad_u16"] = sum_over_parts<U16>(distance);
  t["v_sad_u32"] = sum_over_parts<U32>(distance);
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
  t["v_swap_b32"] = [](Wave& w, In i) {
    U32 first[lanes];
    std::memcpy(first, &w.v[i.op[0].number][0], sizeof first);
    w.write(i.op[0].number, &w.v[i.op[1].number][0]);
    w.write(i.op[1].number, first);
  };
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
  t["v_alignbyte_b32"] =
      valu([](U32 a, U32 b, U32 by) { return U32((U64{a} << 32 | b) >> 8 * (by & 3)); });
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
  for (const int n : {0, 1, 2}) {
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
  U32* const result = w.v[spare_result];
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
  add_extremes<U16>(t, "u16");
  add_extremes<I16>(t, "i16");
  add_dot_products(t);
  add_integers(t);
  add_bit_operations(t);
  add_across_lanes(t);
}

}  // namespace emulator
