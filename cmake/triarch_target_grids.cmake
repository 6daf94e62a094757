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

function(triarch_target_grids target)
  set(call "triarch_target_grids(${target})")
  _triarch_require_target("${call}" "${target}" OWN)
  cmake_parse_arguments(PARSE_ARGV 1 _grids "" DEFAULT_GRID "UNIFORM_KERNELS;NONUNIFORM_KERNELS")
  string(TOLOWER "${_grids_DEFAULT_GRID}" default)
  if(DEFINED _grids_UNPARSED_ARGUMENTS OR ARGC EQUAL 1)
    message(
      FATAL_ERROR
      "${call}: expected DEFAULT_GRID, UNIFORM_KERNELS or NONUNIFORM_KERNELS, and got "
      "'${_grids_UNPARSED_ARGUMENTS}'."
    )
  elseif(
    NOT default MATCHES "^(uniform|nonuniform|)$"
    OR "DEFAULT_GRID" IN_LIST _grids_KEYWORDS_MISSING_VALUES
  )
    message(
      FATAL_ERROR
      "${call}: DEFAULT_GRID is '${_grids_DEFAULT_GRID}'. Give UNIFORM or NONUNIFORM."
    )
  endif()
  _triarch_report_values(
    call
    "${call}"
    TARGET
    "${target}"
    DECLARES_GRIDS
    ON
    DEFAULT_GRID
    "${default}"
    UNIFORM_KERNELS
    "${_grids_UNIFORM_KERNELS}"
    NONUNIFORM_KERNELS
    "${_grids_NONUNIFORM_KERNELS}"
  )
  set_property(
    TARGET "${target}"
    PROPERTY _TRIARCH_GRIDS "${CMAKE_CURRENT_BINARY_DIR}/${target}.grids.json"
  )
  _triarch_get(NONUNIFORM_GRIDS)
  if(NONUNIFORM_GRIDS)
    _triarch_add_hook("${target}" PRE_LINK)
  endif()
endfunction()
