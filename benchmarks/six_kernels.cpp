// The energy update as LULESH and RAJAPerf run it: a kernel for each step, each of which reads only
// what its branch needs.
#include "peers.hpp"

#include <triarch/triarch.h>

#include <cmath>

struct Steps : triarch_energy_arrays, triarch_energy_constants {
  TRIARCH_HOST_DEVICE double viscosity(std::size_t i, double e, double v, double p) const {
    const double x = (pbvc[i] * e + v * v * bvc[i] * p) / rho0;
    return (x <= 0.1111111e-36 ? 0.3333333e-18 : std::sqrt(x)) * ql_old[i] + qq_old[i];
  }

  TRIARCH_HOST_DEVICE double cut(double e) const {
    const double kept = std::fabs(e) < e_cut ? 0 : e;
    return kept < emin ? emin : kept;
  }
};

void run_steps(const Steps s, std::size_t zones) {
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    s.e_new[i] = s.e_old[i] - 0.5 * s.delvc[i] * (s.p_old[i] + s.q_old[i]) + 0.5 * s.work[i];
  });
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    s.q_new[i] = s.delvc[i] > 0
                     ? 0
                     : s.viscosity(i, s.e_new[i], 1 / (1 + s.comp_half_step[i]), s.p_half_step[i]);
  });
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    s.e_new[i] +=
        0.5 * s.delvc[i] * (3 * (s.p_old[i] + s.q_old[i]) - 4 * (s.p_half_step[i] + s.q_new[i]));
  });
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    s.e_new[i] = s.cut(s.e_new[i] + 0.5 * s.work[i]);
  });
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    const double t = s.delvc[i] > 0 ? 0 : s.viscosity(i, s.e_new[i], s.vnewc[i], s.p_new[i]);
    const double stress =
        7 * (s.p_old[i] + s.q_old[i]) - 8 * (s.p_half_step[i] + s.q_new[i]) + (s.p_new[i] + t);
    s.e_new[i] = s.cut(s.e_new[i] - stress * s.delvc[i] / 6);
  });
  triarch::for_each(zones, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    if (!(s.delvc[i] <= 0)) return;
    const double q = s.viscosity(i, s.e_new[i], s.vnewc[i], s.p_new[i]);
    s.q_new[i] = std::fabs(q) < s.q_cut ? 0 : q;
  });
}

extern "C" const char* peer_six_kernels(const triarch_energy_arrays* arrays, std::size_t zones,
                                        const triarch_energy_constants* constants) {
  return run_peer([&] { run_steps({*arrays, *constants}, zones); });
}
