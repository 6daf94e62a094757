# Fits the options that a project means for its host compiler to the device compiler.

include_guard(GLOBAL)

# Adds a line to the caller's `rows`, if the property has options for no language in particular.
function(_triarch_list_options target property)
  get_property(options TARGET "${target}" PROPERTY ${property})
  set(general "${options}")
  list(FILTER general EXCLUDE REGEX "COMPILE_LANG")
  if(general MATCHES "(^|[;:,])-[-fWmOgp]")
    string(HEX "${options}" options)
    set(rows "${rows}${target} ${property} ${options}\n" PARENT_SCOPE)
  endif()
endfunction()

function(_triarch_fit_host_options)
  _triarch_get(
    ALL_TARGETS
    DEVICE_TARGETS
    BACKEND
    LANGUAGE
    OPTION_CHECK
  )
  set(rows "")
  foreach(target IN LISTS ALL_TARGETS)
    if(target IN_LIST DEVICE_TARGETS)
      _triarch_list_options("${target}" COMPILE_OPTIONS)
    endif()
    get_property(options TARGET "${target}" PROPERTY INTERFACE_COMPILE_OPTIONS)
    if(options)
      _triarch_users("${target}" USAGE users)
      foreach(user IN LISTS users)
        if(user IN_LIST DEVICE_TARGETS)
          _triarch_list_options("${target}" INTERFACE_COMPILE_OPTIONS)
          break()
        endif()
      endforeach()
    endif()
  endforeach()
  if(rows STREQUAL "")
    return()
  endif()

  list(GET DEVICE_TARGETS 0 target)
  _triarch_variable_at("${target}" CMAKE_CXX_COMPILER host)
  string(SHA1 key "${OPTION_CHECK} ${host} ${rows}")
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/triarch")
  set(answer "${folder}/options-${key}.cmake")
  if(NOT EXISTS "${answer}")
    file(WRITE "${folder}/options.txt" "${rows}")
    _triarch_python_command(host_options run)
    execute_process(
      COMMAND
        ${run} ${BACKEND} ${LANGUAGE} "${OPTION_CHECK}" "${host}" "${folder}/options.txt"
        "${answer}"
      COMMAND_ERROR_IS_FATAL ANY
    )
  endif()
  include("${answer}")
endfunction()
