#[=[
triarch_add_executable(<name> SOURCES <source>... [SEPARABLE] [DIALECT CUDA|HIP]
                       [PROFILE <profile>...] [DEFAULT_GRID UNIFORM|NONUNIFORM]
                       [UNIFORM_KERNELS <name>...] [NONUNIFORM_KERNELS <name>...])

Makes a program whose C++, .cu and .hip sources are device code for the chosen backend. The keywords
are as in triarch_target_sources(). Call triarch_enable_gpu() first.

  triarch_add_executable(solver SOURCES main.cu stencil.cu SEPARABLE DIALECT CUDA)
  target_link_libraries(solver PRIVATE triarch::sort triarch::blas)
#]=]

include_guard(GLOBAL)

function(triarch_add_executable name)
  set(call "triarch_add_executable(${name})")
  _triarch_require_enabled("${call}")
  set(usage "Write triarch_add_executable(${name} SOURCES <source>...).")
  _triarch_parse_keywords(${ARGN})
  if(DEFINED _triarch_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: did not expect '${_triarch_UNPARSED_ARGUMENTS}'. ${usage}")
  elseif(NOT _triarch_SOURCES)
    message(FATAL_ERROR "${call}: it has no sources. ${usage}")
  endif()

  add_executable("${name}")
  _triarch_apply_keywords("${call}" "${name}" "${usage}")
endfunction()
