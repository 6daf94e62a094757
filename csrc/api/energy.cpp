// triarch_lulesh_energy: checks the arguments and hands the job to a backend.
#include "api/arguments.hpp"
#include "api/dispatch.hpp"
#include "api/modules.hpp"
#include "api/status.hpp"

using namespace triarch::impl;

triarch_status triarch_lulesh_energy(const triarch_energy_arrays* arrays, size_t zones,
                                     const triarch_energy_constants* constants,
                                     const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (!arrays || !constants) reject(std::string(arrays ? "constants" : "arrays") + " is null.");
    if (!zones) return;
    const std::size_t bytes = checked_bytes("zones", zones, sizeof(double));
#define ARRAY(name, written) checked_array(#name, arrays->name, bytes, sizeof(double), written)
    std::vector<Array> all = {ARRAY(e_new, true),        ARRAY(q_new, true),
                              ARRAY(e_old, false),       ARRAY(delvc, false),
                              ARRAY(p_old, false),       ARRAY(q_old, false),
                              ARRAY(work, false),        ARRAY(comp_half_step, false),
                              ARRAY(p_half_step, false), ARRAY(p_new, false),
                              ARRAY(bvc, false),         ARRAY(pbvc, false),
                              ARRAY(ql_old, false),      ARRAY(qq_old, false),
                              ARRAY(vnewc, false)};
#undef ARRAY
    require_apart(all, true);
    const Dispatch at = locate(request, std::move(all));
    backend(at.backend).execute(EnergyJob{*arrays, *constants, zones}, at.options);
  });
}
