// The instructions on two numbers at once, and those that mix halves with floats.
#include "valu.hpp"

namespace emulator {
namespace {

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

void add_on_floats(Table& t) {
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

// The lower or the upper 16 bits of source n, in each lane.
template <class T>
std::array<T, lanes> part_of(const Wave& w, In i, unsigned n, bool upper, bool negated = false) {
  Operand whole = i.op[n + 1];
  whole.neg = whole.abs = false;
  const Source<std::conditional_t<is_real<T>, Half, U32>> source(w, whole);
  std::array<T, lanes> parts;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    parts[lane] = std::bit_cast<T>(U16(source.values[lane] >> 16 * upper ^ negated << 15));
  }
  return parts;
}

// Two numbers of 16 bits in each register.
template <class T, class F>
Handler in_one_word(F) {
  return [](Wave& w, In i) {
    U32 results[lanes] = {};
    for (const bool upper : {false, true}) {
      const unsigned select = upper ? i.op_sel_hi : i.op_sel, negate = upper ? i.neg_hi : i.neg_lo;
      const auto source = [&](int n) {
        return part_of<T>(w, i, n, select >> n & 1, negate >> n & 1);
      };
      const auto a = source(0), b = source(1), c = source(2);
      for (unsigned l = 0; l < lanes; ++l) {
        const T result = F{}(a[l], b[l], c[l]);
        results[l] |= to_bits(i.clamp ? clamped(result) : result) << 16 * upper;
      }
    }
    w.write(i.op[0].number, results);
  };
}

// A double holds these sums and products closely enough to round them once more.
void add_on_halves(Table& t) {
  t["v_pk_add_f16"] = in_one_word<Half>([](double a, double b, double) { return a + b; });
  t["v_pk_mul_f16"] = in_one_word<Half>([](double a, double b, double) { return a * b; });
  t["v_pk_fma_f16"] = in_one_word<Half>([](double a, double b, double c) { return a * b + c; });
  t["v_pk_min_f16"] = in_one_word<Half>([](Half a, Half b, Half) { return extreme<false>(a, b); });
  t["v_pk_max_f16"] = in_one_word<Half>([](Half a, Half b, Half) { return extreme<true>(a, b); });
}

template <class T>
void add_on_integers(Table& t, const std::string& type) {
  t["v_pk_add_" + type] = in_one_word<T>([](int a, int b, int) { return a + b; });
  t["v_pk_sub_" + type] = in_one_word<T>([](int a, int b, int) { return a - b; });
  t["v_pk_add_" + type + " clamp"] =
      in_one_word<T>([](int a, int b, int) { return saturated<T>(a + b); });
  t["v_pk_sub_" + type + " clamp"] =
      in_one_word<T>([](int a, int b, int) { return saturated<T>(a - b); });
  t["v_pk_mul_lo_" + type] = in_one_word<T>([](U32 a, U32 b, U32) { return a * b; });
  t["v_pk_mad_" + type] = in_one_word<T>([](U32 a, U32 b, U32 c) { return a * b + c; });
  t["v_pk_min_" + type] = in_one_word<T>([](T a, T b, T) { return std::min(a, b); });
  t["v_pk_max_" + type] = in_one_word<T>([](T a, T b, T) { return std::max(a, b); });
}

// A source is a half if its bit of op_sel_hi is set, and op_sel then says which.
std::array<float, lanes> mixed_source(const Wave& w, In i, unsigned n) {
  std::array<float, lanes> values;
  if (i.op_sel_hi >> n & 1) {
    std::ranges::copy(part_of<Half>(w, i, n, i.op_sel >> n & 1), values.begin());
    for (float& value : values)
      value = (i.op[n + 1].abs ? std::fabs(value) : value) * (i.op[n + 1].neg ? -1 : 1);
  } else {
    std::memcpy(&values, Source<float>(w, i.op[n + 1]).values, sizeof values);
  }
  return values;
}

// The result is a float if `shift` is negative, and else a half that is put so far into its word.
template <int shift>
void mixed_fma(Wave& w, In i) {
  const auto a = mixed_source(w, i, 0), b = mixed_source(w, i, 1), c = mixed_source(w, i, 2);
  U32 results[lanes];
  for (unsigned l = 0; l < lanes; ++l) {
    const float sum = std::fma(a[l], b[l], c[l]), result = i.clamp ? clamped(sum) : sum;
    if constexpr (shift < 0) {
      results[l] = to_bits(result);
    } else {
      results[l] = (w.v[i.op[0].number][l] & ~(0xffffu << shift)) | to_bits(Half(result)) << shift;
    }
  }
  w.write(i.op[0].number, results);
}

}  // namespace

void add_packed_instructions(Table& t) {
  add_on_floats(t);
  add_on_halves(t);
  add_on_integers<U16>(t, "u16");
  add_on_integers<I16>(t, "i16");
  t["v_pk_lshlrev_b16"] = in_one_word<U16>([](int by, int a, int) { return a << (by & 15); });
  t["v_pk_lshrrev_b16"] = in_one_word<U16>([](int by, int a, int) { return a >> (by & 15); });
  t["v_pk_ashrrev_i16"] = in_one_word<I16>([](int by, int a, int) { return a >> (by & 15); });
  t["v_fma_mix_f32"] = mixed_fma<-1>;
  t["v_fma_mixlo_f16"] = mixed_fma<0>;
  t["v_fma_mixhi_f16"] = mixed_fma<16>;
}

}  // namespace emulator
