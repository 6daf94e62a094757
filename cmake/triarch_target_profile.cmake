#[=[
triarch_target_profile(<target> <profile>...)

Compiles a target's device sources with these tuning profiles, in place of TRIARCH_PROFILE. Its other
sources and its link get none of their flags. Call triarch_enable_gpu() first.

  triarch_target_profile(forces fast-math inline-all)
#]=]

include_guard(GLOBAL)

function(triarch_target_profile target)
  set(call "triarch_target_profile(${target})")
  _triarch_require_target("${call}" "${target}")
  _triarch_report_values(
    call
    "${call}"
    TARGET
    "${target}"
    SETS_PROFILE
    ON
    PROFILE
    "${ARGN}"
  )
endfunction()
