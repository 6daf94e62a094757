# Gives the sources of a target with a DIALECT the header and names that they were written for.

include_guard(GLOBAL)

function(_triarch_set_dialect call target dialect)
  _triarch_get(BACKEND LANGUAGE)
  string(TOUPPER "${dialect}" upper)
  get_property(earlier TARGET "${target}" PROPERTY _TRIARCH_DIALECT)
  if(NOT upper MATCHES "^(CUDA|HIP)$")
    message(FATAL_ERROR "${call}: DIALECT is '${dialect}'. Give CUDA or HIP.")
  elseif(NOT LANGUAGE MATCHES "^(CUDA|HIP)$")
    message(
      FATAL_ERROR
      "${call}: DIALECT ${upper} needs the cuda or the hip backend, and this tree has ${BACKEND}, "
      "whose compiler has no __global__ kernels and no such runtime. Set TRIARCH_BACKEND, or make "
      "the target only where TRIARCH_BACKEND_USED is one of those."
    )
  elseif(earlier AND NOT earlier STREQUAL upper)
    message(FATAL_ERROR "${call}: its DIALECT is already ${earlier}. A target has one.")
  endif()
  set_property(TARGET "${target}" PROPERTY _TRIARCH_DIALECT ${upper})
endfunction()

function(_triarch_apply_dialects)
  _triarch_get(ALL_TARGETS LANGUAGE)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/triarch/dialect")
  set(first "")
  foreach(target IN LISTS ALL_TARGETS)
    get_property(dialect TARGET "${target}" PROPERTY _TRIARCH_DIALECT)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(NOT dialect OR type STREQUAL "INTERFACE_LIBRARY")
      continue()
    endif()
    set_property(TARGET "${target}" APPEND PROPERTY LINK_LIBRARIES triarch::runtime)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      set(runtime "$<BUILD_INTERFACE:$<LINK_ONLY:triarch::runtime>>")
      set_property(TARGET "${target}" APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${runtime}")
    endif()
    _triarch_record_links("${target}" LINKERS triarch::runtime)
    if(dialect STREQUAL LANGUAGE)
      continue()
    elseif(first STREQUAL "")
      _triarch_python_command(dialect run)
      execute_process(
        COMMAND ${run} ${dialect} "${folder}"
        OUTPUT_VARIABLE first
        COMMAND_ERROR_IS_FATAL ANY
      )
    endif()
    target_include_directories("${target}" BEFORE PRIVATE "${folder}")
    target_compile_options(
      "${target}"
      PRIVATE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:SHELL:-include \"${folder}/${first}\">"
    )
    if(dialect STREQUAL "CUDA")
      # CUDA's sources set a variable in one lane and pass it to a shuffle in all. clang would take
      # that for undefined, and conclude that every lane sets it.
      target_compile_options(
        "${target}"
        PRIVATE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:SHELL:-Xclang -no-enable-noundef-analysis>"
      )
    endif()
  endforeach()
endfunction()
