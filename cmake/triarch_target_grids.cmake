#[=[
triarch_target_grids(<target> [DEFAULT_GRID UNIFORM|NONUNIFORM]
                     [UNIFORM_KERNELS <name>...] [NONUNIFORM_KERNELS <name>...])

Declares which kernels in a target's HIP sources are launched only on uniform grids, and which may
get a partial last block. Names are as in the source, with namespaces; a template's name covers its
instances. Without DEFAULT_GRID, other kernels keep the compiler's default. Calls add up. Other
backends have only uniform grids, and nothing changes there. Call it in the folder that makes the
target, after triarch_enable_gpu().

  triarch_target_grids(conv DEFAULT_GRID UNIFORM NONUNIFORM_KERNELS conv::tail)
#]=]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/grids.cmake")

function(triarch_target_grids target)
  set(call "triarch_target_grids(${target})")
  _triarch_require_own_target("${call}" "${target}")
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DEFAULT_GRID "UNIFORM_KERNELS;NONUNIFORM_KERNELS")
  string(TOLOWER "${arg_DEFAULT_GRID}" default)
  get_property(earlier TARGET "${target}" PROPERTY _TRIARCH_DEFAULT_GRID)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR ARGC EQUAL 1)
    message(
      FATAL_ERROR
      "${call}: expected DEFAULT_GRID, UNIFORM_KERNELS or NONUNIFORM_KERNELS, and got "
      "'${arg_UNPARSED_ARGUMENTS}'."
    )
  elseif(
    NOT default MATCHES "^(uniform|nonuniform|)$"
    OR "DEFAULT_GRID" IN_LIST arg_KEYWORDS_MISSING_VALUES
  )
    message(
      FATAL_ERROR
      "${call}: DEFAULT_GRID is '${arg_DEFAULT_GRID}'. Give UNIFORM or NONUNIFORM."
    )
  elseif(default AND earlier AND NOT default STREQUAL earlier)
    message(FATAL_ERROR "${call}: its DEFAULT_GRID is already ${earlier}. Declare one.")
  elseif(default)
    set_property(TARGET "${target}" PROPERTY _TRIARCH_DEFAULT_GRID ${default})
  endif()

  foreach(kind IN ITEMS UNIFORM NONUNIFORM)
    set_property(TARGET "${target}" APPEND PROPERTY _TRIARCH_${kind} ${arg_${kind}_KERNELS})
    get_property(${kind} TARGET "${target}" PROPERTY _TRIARCH_${kind})
    list(TRANSFORM ${kind} REPLACE " |^::" "")
  endforeach()
  foreach(name IN LISTS UNIFORM)
    if(name IN_LIST NONUNIFORM)
      message(FATAL_ERROR "${call}: ${name} is declared both uniform and non-uniform. Keep one.")
    endif()
  endforeach()

  get_property(declared TARGET "${target}" PROPERTY _TRIARCH_GRIDS)
  if(NOT declared)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${target}.grids.json")
    set_property(TARGET "${target}" PROPERTY _TRIARCH_GRIDS "${file}")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _triarch_apply_grids [[${target}]])")
  endif()
endfunction()
