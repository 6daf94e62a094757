#[=[
triarch_target_sources(<target> [SOURCES] <source>... [SEPARABLE] [DIALECT CUDA|HIP]
                       [PROFILE <profile>...] [DEFAULT_GRID UNIFORM|NONUNIFORM]
                       [UNIFORM_KERNELS <name>...] [NONUNIFORM_KERNELS <name>...])

Adds sources to an existing target. C++, .cu and .hip files are compiled as device code for the
chosen backend, and so is any other .cu or .hip file of the target. Its other sources keep their
language and flags. CMake gives a file one language in a folder, so a device source cannot be a host
source of another target there. Call triarch_enable_gpu() first.

SEPARABLE lets device code use functions and variables from the target's other files, and from the
SEPARABLE static libraries that it links. DIALECT says whose header and names all of the target's
sources use; it needs no sources. The rest is as in triarch_target_profile() and
triarch_target_grids(). An INTERFACE library hands its sources, SEPARABLE and DIALECT to its users.

  add_executable(transport main.cpp)
  triarch_target_sources(transport queue.cpp)
#]=]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/keywords.cmake")

function(triarch_target_sources target)
  set(call "triarch_target_sources(${target})")
  _triarch_require_target("${call}" "${target}")
  list(REMOVE_ITEM ARGN PRIVATE)
  _triarch_parse_keywords(SOURCES ${ARGN})
  list(APPEND _triarch_SOURCES ${_triarch_UNPARSED_ARGUMENTS})
  get_property(type TARGET "${target}" PROPERTY TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    list(REMOVE_ITEM _triarch_SOURCES INTERFACE)
  elseif(NOT _triarch_SOURCES AND NOT _triarch_DIALECT AND NOT _triarch_SEPARABLE)
    message(FATAL_ERROR "${call}: name at least one source.")
  endif()
  set(usage "Write triarch_target_sources(${target} <source>...).")
  _triarch_apply_keywords("${call}" "${target}" "${usage}")
endfunction()
