#[=[
triarch_enable_gpu()

Chooses the backend, the architectures and the compiler, says why, and enables that language.
Call it after project(), outside any function, in a folder at or above every target that holds or
links device code. Calling it again is harmless.

Sets TRIARCH_BACKEND_USED, TRIARCH_ARCH_USED and TRIARCH_SORT_LIBRARY, and defines triarch::sort.

  project(transport CXX)
  find_package(Triarch REQUIRED)
  triarch_enable_gpu()
#]=]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/language.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/plan.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/targets.cmake")

# A macro, as a language cannot be enabled from a function.
macro(triarch_enable_gpu)
  _triarch_check_call("${ARGN}")
  enable_language(CXX)
  _triarch_plan()
  include("${_TRIARCH_BACKEND_FILE}")
  unset(_TRIARCH_BACKEND_FILE)
  _triarch_define_targets()
  _triarch_remember_plan()
endmacro()

function(_triarch_check_call arguments)
  if(NOT arguments STREQUAL "")
    message(
      FATAL_ERROR
      "triarch_enable_gpu(${arguments}): it takes no arguments. "
      "Set TRIARCH_BACKEND or TRIARCH_ARCH before the call."
    )
  elseif(NOT PROJECT_NAME)
    message(FATAL_ERROR "triarch_enable_gpu(): call it after project().")
  endif()
endfunction()
