// The vector ALU's exact instructions on halves, floats and doubles.
#include "valu.hpp"

#include <functional>

namespace emulator {
namespace {

// Halves are worked on as doubles, which hold their sums and products closely enough to round them
// once more.
template <class T>
using Wide = std::conditional_t<std::is_same_v<T, Half>, double, T>;

template <class T>
constexpr int fraction_bits = sizeof(T) == 2 ? 10 : std::numeric_limits<Wide<T>>::digits - 1;

template <class T>
bool in_class(T value, U32 classes) {
  const Wide<T> wide = value;
  if (std::isnan(wide)) return classes >> (to_bits(value) >> (fraction_bits<T> - 1) & 1) & 1;
  const bool normal = sizeof(T) == 2 ? std::fabs(wide) >= 0x1p-14 : std::isnormal(wide);
  const int size = std::isinf(wide) ? 3 : normal ? 2 : wide != 0;
  return classes >> (std::signbit(wide) ? 5 - size : 6 + size) & 1;
}

template <class T>
void add_comparisons(Table& t, const std::string& type) {
  const auto add = [&]<class F>(const std::string& name, const std::string& negated, F) {
    t["v_cmp_" + name + "_" + type] = valu([](T a, T b) { return F{}(a, b); });
    t["v_cmp_" + negated + "_" + type] = valu([](T a, T b) { return !F{}(a, b); });
  };
  add("eq", "neq", std::equal_to<>());
  add("lt", "nlt", std::less<>());
  add("le", "nle", std::less_equal<>());
  add("gt", "ngt", std::greater<>());
  add("ge", "nge", std::greater_equal<>());
  add("lg", "nlg", [](T a, T b) { return a < b || a > b; });
  add("o", "u", [](T a, T b) { return a == a && b == b; });
  t["v_cmp_class_" + type] = valu([](T a, U32 classes) { return in_class(a, classes); });
}

template <class T>
void add_arithmetic(Table& t, const std::string& type) {
  using W = Wide<T>;
  using Exponent = std::conditional_t<sizeof(T) == 2, I16, I32>;
  add_comparisons<T>(t, type);
  t["v_add_" + type] = valu([](T a, T b) { return T(W(a) + W(b)); });
  t["v_sub_" + type] = valu([](T a, T b) { return T(W(a) - W(b)); });
  t["v_subrev_" + type] = valu([](T a, T b) { return T(W(b) - W(a)); });
  t["v_mul_" + type] = valu([](T a, T b) { return T(W(a) * W(b)); });
  t["v_fma_" + type] = t["v_fmac_" + type] =
      valu([](T a, T b, T c) { return T(std::fma(W(a), W(b), W(c))); });
  t["v_min_" + type] = valu([](T a, T b) { return extreme<false>(a, b); });
  t["v_max_" + type] = valu([](T a, T b) { return extreme<true>(a, b); });
  t["v_min3_" + type] = valu([](T a, T b, T c) { return extreme<false>(extreme<false>(a, b), c); });
  t["v_max3_" + type] = valu([](T a, T b, T c) { return extreme<true>(extreme<true>(a, b), c); });
  t["v_med3_" + type] = valu([](T a, T b, T c) {
    const T lower = extreme<false>(a, b), upper = extreme<true>(a, b);
    return a != a || b != b || c != c ? extreme<false>(lower, c)
                                      : extreme<true>(lower, extreme<false>(upper, c));
  });
  t["v_trunc_" + type] = valu([](T a) { return T(std::trunc(W(a))); });
  t["v_floor_" + type] = valu([](T a) { return T(std::floor(W(a))); });
  t["v_ceil_" + type] = valu([](T a) { return T(std::ceil(W(a))); });
  t["v_rndne_" + type] = valu([](T a) { return T(std::nearbyint(W(a))); });
  t["v_fract_" + type] = valu([](T a) {
    return std::min(T(W(a) - std::floor(W(a))), T(1 - std::ldexp(W{1}, -fraction_bits<T> - 1)));
  });
  t["v_ldexp_" + type] = valu([](T a, Exponent by) { return T(std::ldexp(W(a), by)); });
  t["v_frexp_mant_" + type] = valu([](T a) {
    int exponent;
    return T(std::frexp(W(a), &exponent));
  });
  t[(sizeof(T) == 2 ? "v_frexp_exp_i16_" : "v_frexp_exp_i32_") + type] =
      valu([](T a) { return Exponent(a != 0 && std::isfinite(W(a)) ? std::ilogb(W(a)) + 1 : 0); });
}

template <class T, class Integer>
void add_conversions(Table& t, const std::string& type, const std::string& integer) {
  t["v_cvt_" + type + "_" + integer] = valu([](Integer a) { return T(a); });
  t["v_cvt_" + integer + "_" + type] = valu([](T a) { return saturated<Integer>(a); });
}

template <class T>
void add_wide(Table& t, const std::string& type) {
  add_arithmetic<T>(t, type);
  add_conversions<T, U32>(t, type, "u32");
  add_conversions<T, I32>(t, type, "i32");
  // These three only ever make up a correctly rounded division, so the last one does it all.
  t["v_div_scale_" + type] = valu([](T a) { return Carried<T>{a, false}; });
  t["v_div_fmas_" + type] = t["v_fma_" + type];
  t["v_div_fixup_" + type] = valu([](T, T below, T above) { return above / below; });
}

void add_halves(Table& t) {
  add_arithmetic<Half>(t, "f16");
  add_conversions<Half, U16>(t, "f16", "u16");
  add_conversions<Half, I16>(t, "f16", "i16");
  t["v_fma_legacy_f16"] = t["v_fma_f16"];
  t["v_cvt_f16_f32"] = valu([](float a) { return Half(a); });
  t["v_cvt_f32_f16"] = valu([](Half a) { return float(a); });
  t["v_pack_b32_f16"] =
      valu([](Half low, Half high) { return to_bits(low) | to_bits(high) << 16; });
  // The program has worked out the quotient, and this settles its sign and the special cases.
  t["v_div_fixup_f16"] = valu([](Half quotient, Half below, Half above) {
    const float exact = float(above) / float(below);
    return Half(std::isnormal(exact) ? std::copysign(float(quotient), exact) : exact);
  });
}

// The first bits of 2 / pi after the point.
constexpr U64 two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x6492eea09d1921c,  0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// 53 of those bits, from where the reduction of `x` to a quarter turn needs them.
double part_of_two_over_pi(double x, U32 part) {
  const int exponent = std::bit_cast<U64>(x) >> 52 & 0x7ff;
  const unsigned first = 53 * (part & 31) + std::max(exponent - 1077, 0);
  U64 bits = 0;
  for (unsigned at = first; at < first + 53; ++at) {
    bits = bits << 1 | (at < 1201 ? two_over_pi[at / 64] >> (63 - at % 64) & 1 : 0);
  }
  return std::ldexp(double(bits), -53 - int(first) + (exponent >= 1968 ? 128 : 0));
}

}  // namespace

void add_float_instructions(Table& t) {
  add_halves(t);
  add_wide<float>(t, "f32");
  add_wide<double>(t, "f64");
  t["v_fmamk_f32"] = t["v_fmaak_f32"] = t["v_fma_f32"];
  // gfx90a's older multiply-add rounds the product, and flushes denormals.
  t["v_mad_f32"] = valu([](float a, float b, float c) {
    const auto flushed = [](float x) {
      return std::fabs(x) < 0x1p-126f ? std::copysign(0.f, x) : x;
    };
    return flushed(flushed(flushed(a) * flushed(b)) + flushed(c));
  });
  t["v_madmk_f32"] = t["v_madak_f32"] = t["v_mac_f32"] = t["v_mad_f32"];
  t["v_cvt_f32_f64"] = valu([](double a) { return float(a); });
  t["v_cvt_f64_f32"] = valu([](float a) { return double{a}; });
  t["v_cvt_f32_ubyte0"] = valu([](U32 a) { return float(a & 255); });
  t["v_cvt_f32_ubyte1"] = valu([](U32 a) { return float(a >> 8 & 255); });
  t["v_cvt_f32_ubyte2"] = valu([](U32 a) { return float(a >> 16 & 255); });
  t["v_cvt_f32_ubyte3"] = valu([](U32 a) { return float(a >> 24); });
  t["v_trig_preop_f64"] = valu([](double x, U32 part) { return part_of_two_over_pi(x, part); });
}

}  // namespace emulator
