#[=[
triarch_add_library(<name> [STATIC|SHARED|MODULE] SOURCES <source>...
                    [PROFILE <profile>...] [DEFAULT_GRID UNIFORM|NONUNIFORM]
                    [UNIFORM_KERNELS <name>...] [NONUNIFORM_KERNELS <name>...])

Makes a library whose C++, .cu and .hip sources are device code for the chosen backend. With no
type, BUILD_SHARED_LIBS decides. The rest is as in triarch_target_profile() and
triarch_target_grids(). Call triarch_enable_gpu() first.

  triarch_add_library(queue STATIC SOURCES queue.cpp)
  target_link_libraries(queue PRIVATE triarch::sort)
#]=]

include_guard(GLOBAL)

function(triarch_add_library name)
  set(call "triarch_add_library(${name})")
  _triarch_require_enabled("${call}")
  set(grid_keywords DEFAULT_GRID UNIFORM_KERNELS NONUNIFORM_KERNELS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PROFILE;${grid_keywords}")
  set(type "${arg_UNPARSED_ARGUMENTS}")
  set(usage "Write triarch_add_library(${name} [STATIC|SHARED|MODULE] SOURCES <source>...).")
  # A keyword after SOURCES would pass for a file's name.
  set(keywords "${arg_SOURCES}")
  list(FILTER keywords INCLUDE REGEX "^[A-Z_]+$")
  if(NOT type MATCHES "^(STATIC|SHARED|MODULE|)$")
    message(FATAL_ERROR "${call}: did not expect '${type}'. ${usage}")
  elseif(keywords)
    message(FATAL_ERROR "${call}: did not expect '${keywords}' among the sources. ${usage}")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "${call}: it has no sources. ${usage}")
  endif()

  add_library("${name}" ${type})
  # So that a static library can go into a shared one or a Python extension.
  set_property(TARGET "${name}" PROPERTY POSITION_INDEPENDENT_CODE ON)
  triarch_target_sources("${name}" ${arg_SOURCES})
  if(DEFINED arg_PROFILE OR "PROFILE" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    triarch_target_profile("${name}" ${arg_PROFILE})
  endif()
  foreach(keyword IN LISTS grid_keywords)
    if(DEFINED arg_${keyword} OR keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      triarch_target_grids("${name}" ${keyword} ${arg_${keyword}})
    endif()
  endforeach()
endfunction()
