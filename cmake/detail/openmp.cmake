# Defines triarch::openmp, with flags that the project's own compilers are seen to offload with.

include_guard(GLOBAL)

function(_triarch_compiler_family target language result)
  _triarch_variable_at("${target}" CMAKE_${language}_COMPILER_ID id)
  _triarch_variable_at("${target}" CMAKE_${language}_COMPILER_WRAPPER wrapper)
  set(family "${id}")
  if(id MATCHES "^Cray" OR (wrapper STREQUAL "CrayPrgEnv" AND "$ENV{PE_ENV}" STREQUAL "CRAY"))
    set(family cray)
  elseif(id STREQUAL "GNU")
    set(family gcc)
  elseif(id MATCHES "^(Clang|LLVMFlang|Flang)$")
    set(family clang)
  elseif(id STREQUAL "IntelLLVM")
    set(family icx)
  elseif(id STREQUAL "NVHPC")
    set(family nvhpc)
  endif()
  set(${result} "${family}" PARENT_SCOPE)
endfunction()

# Sets `flags`, as a shell's words, or else `error`.
function(_triarch_probe_openmp target language family)
  foreach(name IN ITEMS COMPILER COMPILER_ARG1 COMPILER_VERSION FLAGS)
    _triarch_variable_at("${target}" CMAKE_${language}_${name} ${name})
  endforeach()
  _triarch_variable_at("${target}" CMAKE_EXE_LINKER_FLAGS linker_flags)
  _triarch_get(BACKEND ARCH OPENMP_TOOLKIT)
  set(given "${COMPILER_ARG1} ${FLAGS} ${linker_flags}")
  string(SHA1 key "${ARCH} ${OPENMP_TOOLKIT} ${COMPILER} ${COMPILER_VERSION} ${given}")
  set(entry _TRIARCH_OPENMP_${language})
  set(error "" PARENT_SCOPE)
  if("$CACHE{${entry}}" MATCHES "^${key} (.*)$")
    set(flags "${CMAKE_MATCH_1}" PARENT_SCOPE)
    return()
  endif()

  _triarch_python_command(openmp run)
  execute_process(
    COMMAND
      ${run} ${BACKEND} "${ARCH}" "${OPENMP_TOOLKIT}" ${language} "${family}" "${COMPILER}"
      "${given}"
    RESULT_VARIABLE status
    OUTPUT_VARIABLE flags
    ERROR_VARIABLE error
  )
  if(status STREQUAL "0")
    set(${entry} "${key} ${flags}" CACHE INTERNAL "")
    set(flags "${flags}" PARENT_SCOPE)
  else()
    string(REGEX REPLACE "\n$" "" error "${error}")
    set(error "${error} " PARENT_SCOPE)
  endif()
endfunction()

# The device compiler would skip the pragmas without a word.
function(_triarch_refuse_pragmas_in_device_sources target)
  get_property(paths TARGET "${target}" PROPERTY _TRIARCH_DEVICE_SOURCES)
  foreach(path IN LISTS paths)
    set(pragmas "")
    if(EXISTS "${path}")
      file(STRINGS "${path}" pragmas REGEX "^[ \t]*#[ \t]*pragma[ \t]+omp[ \t]")
    endif()
    set(cause "Triarch: ${path} is a device source of ${target}, and those get no OpenMP.")
    if(pragmas MATCHES "omp[ \t]+target")
      message(
        FATAL_ERROR
        "${cause} Its `omp target` regions would run on the host. Add the file with "
        "target_sources(), and keep its kernels and sorts in another."
      )
    elseif(pragmas)
      message(STATUS "${cause} Its `omp` loops run on one thread.")
    endif()
  endforeach()
endfunction()

function(_triarch_define_openmp)
  _triarch_users(triarch::openmp LINK linkers)
  _triarch_users(triarch::openmp USAGE users)
  if(linkers STREQUAL "")
    return()
  endif()

  # The languages that are compiled with it, and those that may link it.
  _triarch_get(LANGUAGE)
  foreach(target IN LISTS linkers)
    _triarch_languages_of("${target}" languages)
    if(NOT target IN_LIST users AND languages MATCHES "CXX|Fortran")
      list(REMOVE_ITEM languages C)
    elseif(NOT languages MATCHES "(^|;)(C|CXX|Fortran)(;|$)")
      set(languages CXX)
    endif()
    foreach(language IN LISTS languages)
      set(user_of_${language} "${target}")
    endforeach()
    if(target IN_LIST users AND NOT LANGUAGE STREQUAL "CXX")
      _triarch_refuse_pragmas_in_device_sources("${target}")
    endif()
  endforeach()

  set(first "")
  foreach(language IN ITEMS Fortran CXX C)
    if(NOT DEFINED user_of_${language})
      continue()
    endif()
    _triarch_compiler_family("${user_of_${language}}" ${language} family)
    if(first AND NOT family STREQUAL first_family)
      string(
        CONCAT error
        " Triarch: triarch::openmp needs compilers of one family, as each has its own runtime.\n"
        "   The ${first} compiler is ${first_family}, and the ${language} compiler is ${family}.\n"
        "   Set CMAKE_${first}_COMPILER and CMAKE_${language}_COMPILER in a new build tree."
      )
    else()
      _triarch_probe_openmp("${user_of_${language}}" ${language} "${family}")
    endif()
    if(error)
      _triarch_withhold(triarch::openmp "${error}")
      return()
    endif()
    message(STATUS "Triarch: triarch::openmp gives ${language} ${flags}")
    set(flags_of_${language} "${flags}")
    if(NOT first)
      set(first ${language})
      set(first_family "${family}")
    endif()
  endforeach()

  foreach(language IN ITEMS Fortran CXX C)
    # A source that could not be seen must not go without.
    if(NOT DEFINED user_of_${language})
      set(flags_of_${language} "${flags_of_${first}}")
    endif()
    set(option "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags_of_${language}}>")
    set_property(TARGET triarch::openmp APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "${option}")
  endforeach()
  # Not a link option, which under an old policy a static library does not hand on.
  set_property(TARGET triarch::openmp PROPERTY INTERFACE_LINK_LIBRARIES "${flags_of_${first}}")
endfunction()
