// The instructions that approximate. Each is as inexact as AMD's ISA manuals allow, so that code
// which takes one for exact fails here. The error is a hash of the exact result, so runs repeat.
#include "valu.hpp"

#include <numbers>

namespace emulator {
namespace {

// From -1 to 1.
double noise(double exact) {
  U64 hash = std::bit_cast<U64>(exact) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
  return I64(hash) * 0x1p-63;
}

float flushed(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0f, value) : value;
}

// Less than 1 ulp: either neighbour of the exact result. Subnormal arguments and results are zero.
template <class F>
Handler on_floats(F) {
  return valu([](float a) {
    const double exact = F{}(flushed(a));
    const float nearest = exact;
    const bool stays = nearest == exact || !std::isnormal(nearest) || noise(exact) < 0;
    return flushed(stays ? nearest
                         : std::nextafter(nearest, exact > nearest ? INFINITY : -INFINITY));
  });
}

// 2^29 ulps, which is about a float's precision. A power of two is exact.
template <class F>
Handler on_doubles(F) {
  return valu([](double a) {
    const double exact = F{}(a);
    if (!std::isnormal(exact) || std::bit_cast<U64>(exact) << 12 == 0) return exact;
    return exact + std::ldexp(noise(exact), std::ilogb(exact) - 52 + 29);
  });
}

// 0.51 ulps.
template <class F>
Handler on_halves(F) {
  return valu([](Half a) {
    const double exact = F{}(a);
    return Half(exact * (1 + 0.01 * 0x1p-11 * noise(exact)));
  });
}

// The argument counts turns. The manuals state no bound, so this assumes an absolute error of a
// float's last place at 1, however small the result. Quarter turns are exact.
template <int quarters_ahead>
double sine(double turns) {
  const double quarters = 4 * std::remainder(turns, 1),
               exact = std::sin((quarters + quarters_ahead) * std::numbers::pi / 2);
  if (quarters == std::trunc(quarters))
    return turns == 0 && !quarters_ahead ? turns : std::round(exact) + 0.0;
  return std::clamp(exact + 0x1p-23 * noise(exact), -1.0, 1.0);
}

template <class F>
void add(Table& t, const std::string& name, F f, bool has_double = false) {
  t[name + "_f16"] = on_halves(f);
  t[name + "_f32"] = on_floats(f);
  if (has_double) t[name + "_f64"] = on_doubles(f);
}

}  // namespace

void add_approximate_instructions(Table& t) {
  add(t, "v_rcp", [](double a) { return 1 / a; }, true);
  add(t, "v_sqrt", [](double a) { return std::sqrt(a); }, true);
  add(t, "v_rsq", [](double a) { return 1 / std::sqrt(a); }, true);
  add(t, "v_exp", [](double a) { return std::exp2(a); });
  add(t, "v_log", [](double a) { return std::log2(a); });
  add(t, "v_sin", [](double a) { return sine<0>(a); });
  add(t, "v_cos", [](double a) { return sine<1>(a); });
  t["v_rcp_iflag_f32"] = t["v_rcp_f32"];
}

}  // namespace emulator
