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
  string(TOLOWER "${ARGN}" names)
  string(REGEX MATCHALL "[^ ,;+]+" names "${names}")
  _triarch_get(PROFILES)
  list(JOIN PROFILES ", " known)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${call}: there is no such target. Make it first.")
  elseif(names STREQUAL "")
    message(FATAL_ERROR "${call}: name a profile. They are ${known}.")
  endif()
  foreach(name IN LISTS names)
    if(NOT name IN_LIST PROFILES)
      message(
        FATAL_ERROR
        "${call}: '${name}' is not a profile. They are ${known}. Add your own in TriarchProfiles.json."
      )
    endif()
  endforeach()
  _triarch_set_profile("${target}" "${names}")
endfunction()

function(_triarch_set_profile target names)
  _triarch_get(LANGUAGE)
  get_property(has_profile TARGET "${target}" PROPERTY _TRIARCH_HAS_PROFILE)
  # On the CPU, device sources share their language with the others, so each asks for the flags.
  if(NOT has_profile AND NOT LANGUAGE STREQUAL "CXX")
    set(flags "$<TARGET_PROPERTY:${target},_TRIARCH_PROFILE_FLAGS>")
    target_compile_options("${target}" PRIVATE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:${flags}>")
  endif()
  set_target_properties("${target}" PROPERTIES _TRIARCH_HAS_PROFILE ON _TRIARCH_PROFILE_FLAGS "")
  foreach(name IN LISTS names)
    _triarch_get(PROFILE_FLAGS_${name} PROFILE_NOTES_${name})
    set_property(TARGET "${target}" APPEND PROPERTY _TRIARCH_PROFILE_FLAGS ${PROFILE_FLAGS_${name}})
    message(STATUS "Triarch: ${target} has the profile ${name}. ${PROFILE_NOTES_${name}}")
  endforeach()
endfunction()

# At the end of the folder, when the target may have been given its own.
function(_triarch_default_profile target)
  _triarch_get(PROFILE)
  get_property(has_profile TARGET "${target}" PROPERTY _TRIARCH_HAS_PROFILE)
  if(NOT has_profile AND NOT PROFILE STREQUAL "")
    _triarch_set_profile("${target}" "${PROFILE}")
  endif()
endfunction()
