#[=[
triarch_enable_gpu()

Chooses the backend, the architectures and the compiler, says why, and enables that language.
Call it after project(), outside any function, in a folder at or above every target that holds or
links device code. Calling it again is harmless.

Sets TRIARCH_BACKEND_USED, TRIARCH_ARCH_USED and TRIARCH_SORT_LIBRARY, and defines triarch::sort,
triarch::openmp, triarch::runtime, and the vendor's libraries triarch::blas, ::fft, ::rand, ::sparse,
::solver, ::driver and ::rtc. What no target links need not be installed, and a project that links
only triarch::openmp needs no device compiler.

  project(transport CXX)
  find_package(Triarch REQUIRED)
  triarch_enable_gpu()
#]=]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/kokkos.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/language.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/tree.cmake")

# This is a macro because a language cannot be enabled from a function.
macro(triarch_enable_gpu)
  _triarch_check_call("${ARGN}")
  enable_language(CXX)
  _triarch_drop_torchs_architectures()
  _triarch_plan()
  if(_TRIARCH_BACKEND_FILE)
    include("${_TRIARCH_BACKEND_FILE}")
    _triarch_remember_plan()
  endif()
  unset(_TRIARCH_BACKEND_FILE)
  _triarch_await_kokkos()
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

function(_triarch_require_enabled call)
  _triarch_get(MISSING_COMPILER)
  if(NOT TRIARCH_BACKEND_USED)
    message(
      FATAL_ERROR
      "${call}: call triarch_enable_gpu() first, in this folder or one above it, "
      "and outside any function."
    )
  elseif(MISSING_COMPILER)
    message(FATAL_ERROR "${MISSING_COMPILER}")
  endif()
  _triarch_report_settings("${call}")
endfunction()
