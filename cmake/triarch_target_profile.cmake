#[=[
triarch_target_profile(<target> <profile>...)

Compiles a target's device sources with these tuning profiles, in place of TRIARCH_PROFILE. Its other
sources and its link get none of their flags. Call triarch_enable_gpu() first.

  triarch_target_profile(forces fast-math inline-all)
#]=]

include_guard(GLOBAL)

function(triarch_target_profile target)
  set(call "triarch_target_profile(${target})")
  _triarch_require_enabled("${call}")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${call}: there is no such target. Make it first.")
  endif()
  _triarch_set_profile("${target}" "${ARGN}")
endfunction()

# Sets `flags` and `notes`. The planner is asked once for each list of profiles.
function(_triarch_expand_profiles target names)
  string(HEX "${names}" key)
  get_property(answer GLOBAL PROPERTY _TRIARCH_PROFILES_${key})
  if("${answer}" STREQUAL "")
    _triarch_get(BACKEND PROFILES_FILE)
    _triarch_python_command(profiles run)
    execute_process(
      COMMAND ${run} "triarch_target_profile(${target})" ${BACKEND} "${PROFILES_FILE}" "${names}"
      RESULT_VARIABLE status
      OUTPUT_VARIABLE answer
      ERROR_VARIABLE errors
    )
    if(NOT status STREQUAL "0")
      message(FATAL_ERROR " ${errors}")
    endif()
    set_property(GLOBAL PROPERTY _TRIARCH_PROFILES_${key} "${answer}")
  endif()
  string(REGEX MATCH "^([^\n]*)\n([^\n]*)" answer "${answer}")
  set(flags "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(notes "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

function(_triarch_set_profile target names)
  _triarch_get(LANGUAGE)
  get_property(has_profile TARGET "${target}" PROPERTY _TRIARCH_HAS_PROFILE)
  # On the CPU, device sources share their language with the others, so each asks for the flags.
  if(NOT has_profile AND NOT LANGUAGE STREQUAL "CXX")
    set(flags "$<TARGET_PROPERTY:${target},_TRIARCH_PROFILE_FLAGS>")
    target_compile_options("${target}" PRIVATE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:${flags}>")
  endif()
  _triarch_expand_profiles("${target}" "${names}")
  set_property(TARGET "${target}" PROPERTY _TRIARCH_HAS_PROFILE ON)
  set_property(TARGET "${target}" PROPERTY _TRIARCH_PROFILE_FLAGS "${flags}")
  list(JOIN names " and " names)
  message(STATUS "Triarch: ${target} has the profile ${names}. ${notes}")
endfunction()

# At the end of the folder, when the target may have been given its own.
function(_triarch_default_profile target)
  _triarch_get(PROFILE)
  get_property(has_profile TARGET "${target}" PROPERTY _TRIARCH_HAS_PROFILE)
  if(NOT has_profile AND NOT PROFILE STREQUAL "")
    _triarch_set_profile("${target}" "${PROFILE}")
  endif()
endfunction()
