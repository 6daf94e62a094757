# Turns a target's declared grids into compiler options, when its folder has been read.

include_guard(GLOBAL)

function(_triarch_require_own_target call target)
  _triarch_require_enabled("${call}")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${call}: there is no such target. Make it first.")
  endif()
  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  if(NOT folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "${call}: call it in the folder that makes the target.")
  endif()
endfunction()

# "kernel", "file" or "none": how finely the compiler can set grids.
function(_triarch_probe_grids result)
  _triarch_get(GRID_SUPPORT ARCH)
  if(NOT GRID_SUPPORT)
    list(GET ARCH 0 first)
    _triarch_python_command(grids run)
    execute_process(
      COMMAND ${run} probe "${first}" "${CMAKE_HIP_COMPILER}"
      OUTPUT_VARIABLE GRID_SUPPORT
      COMMAND_ERROR_IS_FATAL ANY
    )
    set_property(GLOBAL PROPERTY _TRIARCH_GRID_SUPPORT "${GRID_SUPPORT}")
    if(GRID_SUPPORT STREQUAL "file")
      message(
        STATUS
        "Triarch: this compiler sets grids only for a whole file, so a file with kernels of both "
        "kinds is built for any grid, which is safe."
      )
    endif()
  endif()
  set(${result} "${GRID_SUPPORT}" PARENT_SCOPE)
endfunction()

function(_triarch_write_declaration target)
  get_property(default TARGET "${target}" PROPERTY _TRIARCH_DEFAULT_GRID)
  set(json "{\"format\": 1, \"default\": null}")
  if(default)
    string(JSON json SET "${json}" default "\"${default}\"")
  endif()
  foreach(kind IN ITEMS UNIFORM NONUNIFORM)
    get_property(names TARGET "${target}" PROPERTY _TRIARCH_${kind})
    list(TRANSFORM names REPLACE "([\"\\])" "\\\\\\1")
    list(TRANSFORM names REPLACE "^(.+)$" "\"\\1\"")
    list(JOIN names ", " names)
    string(TOLOWER ${kind} key)
    string(JSON json SET "${json}" ${key} "[${names}]")
  endforeach()
  get_property(path TARGET "${target}" PROPERTY _TRIARCH_GRIDS)
  file(CONFIGURE OUTPUT "${path}" CONTENT "@json@\n" @ONLY)
endfunction()

function(_triarch_require_hip_source target)
  get_property(sources TARGET "${target}" PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    get_property(language SOURCE "${source}" PROPERTY LANGUAGE)
    if(language STREQUAL "HIP" OR source MATCHES "\\.hip>*$")
      return()
    endif()
  endforeach()
  message(
    FATAL_ERROR
    "triarch_target_grids(${target}): it has no source in the language HIP. "
    "Add its device sources with triarch_target_sources()."
  )
endfunction()

function(_triarch_apply_grids target)
  _triarch_write_declaration("${target}")
  if(NOT TRIARCH_BACKEND_USED STREQUAL "hip")
    return()
  endif()
  _triarch_require_hip_source("${target}")
  _triarch_probe_grids(support)
  foreach(name IN ITEMS GRIDS DEFAULT_GRID UNIFORM NONUNIFORM)
    get_property(${name} TARGET "${target}" PROPERTY _TRIARCH_${name})
    set(${name} "${${name}}")
  endforeach()

  if(support STREQUAL "none" AND (NOT NONUNIFORM STREQUAL "" OR DEFAULT_GRID STREQUAL "nonuniform"))
    message(
      WARNING
      "triarch_target_grids(${target}): ${CMAKE_HIP_COMPILER} cannot set a kernel's grid, so all "
      "keep its default. Launch them on uniform grids only, or build with clang 18 or newer."
    )
  endif()
  if("${UNIFORM}${NONUNIFORM}" STREQUAL "")
    set(flag_uniform -foffload-uniform-block)
    set(flag_nonuniform -fno-offload-uniform-block)
    if(DEFAULT_GRID AND NOT support STREQUAL "none")
      target_compile_options(
        "${target}"
        PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:${flag_${DEFAULT_GRID}}>"
      )
    endif()
    return()
  endif()

  # Only the compiler knows which kernels a file has, so a launcher asks it before each compile.
  _triarch_python_command(grids run)
  get_property(own TARGET "${target}" PROPERTY HIP_COMPILER_LAUNCHER)
  list(LENGTH own words)
  set_property(
    TARGET "${target}"
    PROPERTY HIP_COMPILER_LAUNCHER ${run} compile "${GRIDS}" ${support} ${words} ${own}
  )
  file(SHA1 "${GRIDS}" digest)
  target_compile_definitions(
    "${target}"
    PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:_TRIARCH_GRIDS=${digest}>"
  )

  _triarch_list_objects("${target}" objects)
  set(
    check
    COMMAND
    ${run}
    names
    "${GRIDS}"
    "${target}"
    "${objects}"
    VERBATIM
  )
  get_property(type TARGET "${target}" PROPERTY TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    add_custom_target("${target}_grid_names" ALL ${check})
    add_dependencies("${target}_grid_names" "${target}")
  else()
    add_custom_command(TARGET "${target}" PRE_LINK ${check})
  endif()
endfunction()
