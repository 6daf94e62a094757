#[=[
triarch_add_library(<name> [STATIC|SHARED|MODULE|OBJECT|INTERFACE] SOURCES <source>...
                    [SEPARABLE] [DIALECT CUDA|HIP]
                    [PROFILE <profile>...] [DEFAULT_GRID UNIFORM|NONUNIFORM]
                    [UNIFORM_KERNELS <name>...] [NONUNIFORM_KERNELS <name>...])

Makes a library whose C++, .cu and .hip sources are device code for the chosen backend. With no
type, BUILD_SHARED_LIBS decides. The keywords are as in triarch_target_sources(). Call
triarch_enable_gpu() first.

  triarch_add_library(queue STATIC SOURCES queue.cpp)
  target_link_libraries(queue PRIVATE triarch::sort)
#]=]

include_guard(GLOBAL)

function(triarch_add_library name)
  set(call "triarch_add_library(${name})")
  _triarch_require_enabled("${call}")
  set(types STATIC|SHARED|MODULE|OBJECT|INTERFACE)
  set(usage "Write triarch_add_library(${name} [${types}] SOURCES <source>...).")
  _triarch_parse_keywords(${ARGN})
  set(type "${_triarch_UNPARSED_ARGUMENTS}")
  if(NOT type MATCHES "^(${types}|)$")
    message(FATAL_ERROR "${call}: did not expect '${type}'. ${usage}")
  elseif(NOT _triarch_SOURCES AND NOT type STREQUAL "INTERFACE")
    message(FATAL_ERROR "${call}: it has no sources. ${usage}")
  endif()

  add_library("${name}" ${type})
  # Position-independent code lets a static library go into a shared one or a Python extension.
  set_property(TARGET "${name}" PROPERTY POSITION_INDEPENDENT_CODE ON)
  _triarch_apply_keywords("${call}" "${name}" "${usage}")
endfunction()
