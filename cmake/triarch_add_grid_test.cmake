#[=[
triarch_add_grid_test(<target>)

Adds the CTest <target>_grids, which fails if a kernel in the target's binary is not of the kind
that is declared for it. On backends that have only uniform grids it is reported as skipped. Call it
in the target's folder, after the declaration and enable_testing().

  triarch_add_library(conv SOURCES conv.hip NONUNIFORM_KERNELS conv::tail)
  triarch_add_grid_test(conv)
#]=]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/grids.cmake")

function(triarch_add_grid_test target)
  set(call "triarch_add_grid_test(${target})")
  _triarch_require_own_target("${call}" "${target}")
  get_property(declaration TARGET "${target}" PROPERTY _TRIARCH_GRIDS)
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

  set_property(TARGET "${target}" PROPERTY _TRIARCH_GRID_TEST ON)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  _triarch_list_objects("${target}" objects)
  set(binary "")
  if(NOT type STREQUAL "OBJECT_LIBRARY")
    set(binary "$<TARGET_FILE:${target}>")
  endif()
  _triarch_python_command(grids run)
  add_test(
    NAME "${target}_grids"
    COMMAND ${run} prove "${declaration}" "${target}" "${objects}" ${binary}
  )
endfunction()
