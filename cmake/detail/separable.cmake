#[=[
Compiles SEPARABLE targets to relocatable device code, and links that where it ends up.

A target with such code links triarch::separable, which static libraries hand on, installed ones too.
A launcher runs just before the project's own compiler links a program. It links the device code,
unless that is CUDA's, which CMake has linked by then.
#]=]

include_guard(GLOBAL)

# Puts a command before the target's compile or link commands, and keeps any that is there.
function(_triarch_add_launcher target property)
  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  get_property(own TARGET "${target}" PROPERTY ${property})
  if(NOT own)
    get_directory_property(own DIRECTORY "${folder}" ${property})
  endif()
  if(NOT own)
    get_property(own GLOBAL PROPERTY ${property})
  endif()
  list(TRANSFORM ARGN REPLACE "([\"`\\])" "\\\\\\1")
  list(JOIN ARGN "\" \"" words)
  # CTest's keeps what the command prints to itself.
  if(own MATCHES " --launch ")
    set_property(TARGET "${target}" PROPERTY ${property} "${own} \"${words}\"")
  else()
    string(STRIP "\"${words}\" ${own}" launcher)
    set_property(TARGET "${target}" PROPERTY ${property} "${launcher}")
  endif()
endfunction()

# By the keyword, or in the project's own way.
function(_triarch_asks_for_separable target result)
  set(flag "-fgpu-rdc|-rdc[= ;]true|--relocatable-device-code[= ;]true")
  _triarch_get(LANGUAGE DEVICE_TARGETS)
  string(REPLACE ICPX SYCL variable CMAKE_${LANGUAGE}_FLAGS)
  _triarch_variable_at("${target}" ${variable} options)
  foreach(name IN ITEMS COMPILE_OPTIONS COMPILE_FLAGS _TRIARCH_INHERITED_OPTIONS)
    get_property(more TARGET "${target}" PROPERTY ${name})
    string(APPEND options ";${more}")
  endforeach()
  get_property(paths TARGET "${target}" PROPERTY _TRIARCH_DEVICE_SOURCES)
  foreach(path IN LISTS paths)
    foreach(name IN ITEMS COMPILE_OPTIONS COMPILE_FLAGS)
      get_property(more SOURCE "${path}" TARGET_DIRECTORY "${target}" PROPERTY ${name})
      string(APPEND options ";${more}")
    endforeach()
  endforeach()
  get_property(keyword TARGET "${target}" PROPERTY _TRIARCH_SEPARABLE)
  get_property(property TARGET "${target}" PROPERTY CUDA_SEPARABLE_COMPILATION)

  set(${result} FALSE PARENT_SCOPE)
  if(keyword OR property OR options MATCHES "${flag}")
    if(NOT target IN_LIST DEVICE_TARGETS)
      _triarch_languages_of("${target}" languages)
    endif()
    if(target IN_LIST DEVICE_TARGETS OR LANGUAGE IN_LIST languages)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Adds to the caller's `finals`: the programs and shared libraries that may hold the target's code.
function(_triarch_carry_relocatable target)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  if(NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    list(APPEND finals "${target}")
  else()
    set(marker "$<LINK_ONLY:triarch::separable>")
    set_property(TARGET "${target}" APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${marker}")
    _triarch_record_links("${target}" PASSERS "${marker}")
    _triarch_holders("${target}" holders)
    foreach(holder IN LISTS holders)
      _triarch_carry_relocatable("${holder}")
    endforeach()
  endif()
  set(finals "${finals}" PARENT_SCOPE)
endfunction()

function(_triarch_launch_device_link target profiles)
  _triarch_get(
    BACKEND
    LANGUAGE
    DEVICE_COMPILER
    LANGUAGE_FLAGS
    TOOL_DIR
  )
  _triarch_variable_at("${target}" CMAKE_CONFIGURATION_TYPES configs)
  _triarch_variable_at("${target}" CMAKE_BUILD_TYPE config)
  string(REPLACE ICPX SYCL variable CMAKE_${LANGUAGE}_FLAGS)
  _triarch_variable_at("${target}" ${variable} flags)
  list(APPEND configs ${config})
  list(REMOVE_DUPLICATES configs)
  set(by_config "")
  foreach(config IN LISTS configs)
    string(TOUPPER "${config}" upper)
    _triarch_variable_at("${target}" CMAKE_${LANGUAGE}_FLAGS_${upper} more)
    string(APPEND by_config "$<$<CONFIG:${config}>:${more}>")
  endforeach()

  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  set(file "${folder}/CMakeFiles/${target}.device-link.$<CONFIG>")
  set(command "${DEVICE_COMPILER} ${LANGUAGE_FLAGS} ${flags} ${by_config} ${profiles}")
  file(GENERATE OUTPUT "${file}" CONTENT "${BACKEND}\n${command}\n${TOOL_DIR}\n")
  set_property(
    TARGET "${target}"
    APPEND
    PROPERTY LINK_OPTIONS "$<HOST_LINK:--triarch-device-link=${file}>"
  )
  set_property(TARGET "${target}" APPEND PROPERTY LINK_DEPENDS "${file}")
  _triarch_python_command(device_link run)
  _triarch_add_launcher("${target}" RULE_LAUNCH_LINK ${run})
  _triarch_choose_linker("${target}")
endfunction()

function(_triarch_link_device_code)
  _triarch_get(ALL_TARGETS DEVICE_TARGETS LANGUAGE SEPARABLE_FLAGS)
  foreach(target IN LISTS ALL_TARGETS)
    get_property(options TARGET "${target}" PROPERTY INTERFACE_COMPILE_OPTIONS)
    if(options MATCHES "rdc|relocatable")
      _triarch_users("${target}" USAGE users)
      set_property(TARGET ${users} APPEND PROPERTY _TRIARCH_INHERITED_OPTIONS "${options}")
    endif()
  endforeach()

  set(finals "")
  foreach(target IN LISTS ALL_TARGETS)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
      continue()
    endif()
    _triarch_asks_for_separable("${target}" separable)
    if(NOT separable)
      if(target IN_LIST DEVICE_TARGETS)
        set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/explain_unresolved.sh")
        _triarch_add_launcher("${target}" RULE_LAUNCH_COMPILE /bin/sh "${script}" "${target}")
      endif()
      continue()
    elseif(LANGUAGE STREQUAL "CUDA")
      set_property(TARGET "${target}" PROPERTY CUDA_SEPARABLE_COMPILATION ON)
    else()
      list(
        TRANSFORM SEPARABLE_FLAGS
        PREPEND "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:"
        OUTPUT_VARIABLE flags
      )
      list(TRANSFORM flags APPEND ">")
      target_compile_options("${target}" PRIVATE ${flags})
    endif()
    _triarch_refuse_early_grid_test("${target}")
    _triarch_carry_relocatable("${target}")

    # The machine code is made at the link, so that needs the profile's flags too.
    get_property(profile TARGET "${target}" PROPERTY _TRIARCH_PROFILE_FLAGS)
    string(REGEX REPLACE "^SHELL:" "" profile "${profile}")
    _triarch_users("${target}" LINK users)
    _triarch_holders("${target}" holders)
    if(NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      set(users "")
    endif()
    set_property(
      TARGET "${target}" ${users} ${holders}
      APPEND
      PROPERTY _TRIARCH_LINK_PROFILES ${profile}
    )
  endforeach()

  _triarch_users(triarch::separable LINK users)
  list(APPEND finals ${users})
  list(REMOVE_DUPLICATES finals)
  foreach(target IN LISTS finals)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      continue()
    endif()
    _triarch_require_plan_at("${target}" "links SEPARABLE device code")
    set_property(TARGET "${target}" APPEND PROPERTY LINK_LIBRARIES triarch::separable)
    if(LANGUAGE STREQUAL "CUDA")
      _triarch_give_architectures("${target}")
      set_property(TARGET "${target}" PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS ON)
    endif()
    get_property(profiles TARGET "${target}" PROPERTY _TRIARCH_LINK_PROFILES)
    list(REMOVE_DUPLICATES profiles)
    list(JOIN profiles " " profiles)
    _triarch_launch_device_link("${target}" "${profiles}")
  endforeach()
endfunction()

function(_triarch_refuse_early_grid_test target)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  get_property(tested TARGET "${target}" PROPERTY _TRIARCH_GRID_TEST)
  if(tested AND type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    message(
      FATAL_ERROR
      "triarch_add_grid_test(${target}): it is SEPARABLE, so it has no machine code to test until "
      "it is linked. Its declared grids do hold. Make it SHARED, or drop the test and run "
      "`triarch inspect` on the program."
    )
  endif()
endfunction()
