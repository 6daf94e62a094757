#[=[
triarch_add_grid_test(<target>)

Adds the CTest <target>_grids, which fails if a kernel in the target's binary is not of the kind
that is declared for it. On backends that have only uniform grids it is reported as skipped. Call it
in the target's folder, after the declaration and enable_testing().

  triarch_add_library(conv SOURCES conv.hip NONUNIFORM_KERNELS conv::tail)
  triarch_add_grid_test(conv)
#]=]

include_guard(GLOBAL)

function(triarch_add_grid_test target)
  set(call "triarch_add_grid_test(${target})")
  _triarch_require_target("${call}" "${target}" OWN)
  get_target_property(declaration "${target}" _TRIARCH_GRIDS)
  if(ARGC GREATER 1)
    message(FATAL_ERROR "${call}: it takes one target, and got '${ARGN}' too.")
  elseif(NOT declaration)
    message(FATAL_ERROR "${call}: it declares no grids. Call triarch_target_grids() first.")
  endif()

  _triarch_get(NONUNIFORM_GRIDS)
  if(NOT NONUNIFORM_GRIDS)
    set(reason "The ${TRIARCH_BACKEND_USED} backend has only uniform grids")
    add_test(NAME "${target}_grids" COMMAND "${CMAKE_COMMAND}" -E echo "${reason}")
    set_property(TEST "${target}_grids" PROPERTY SKIP_REGULAR_EXPRESSION "${reason}")
    return()
  endif()

  _triarch_report_values(call "${call}" TARGET "${target}" TESTS_GRIDS ON)
  set(command "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_TRIARCH_GRID_TEST>>")
  add_test(NAME "${target}_grids" COMMAND "${command}" COMMAND_EXPAND_LISTS)
endfunction()
