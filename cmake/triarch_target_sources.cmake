#[=[
triarch_target_sources(<target> [SOURCES] <source>...)

Adds sources to an existing target. C++, .cu and .hip files are compiled as device code for the
chosen backend; the others, and the target's other sources, keep their language and flags. CMake
gives a file one language in a folder, so the same file cannot be a host source of another target
there. Call triarch_enable_gpu() first.

  add_executable(transport main.cpp)
  triarch_target_sources(transport queue.cpp)
#]=]

include_guard(GLOBAL)

function(_triarch_require_enabled call)
  if(NOT TRIARCH_BACKEND_USED)
    message(
      FATAL_ERROR
      "${call}: call triarch_enable_gpu() first, in this folder or one above it, "
      "and outside any function."
    )
  endif()
  _triarch_refuse_late_request("${call}")
endfunction()

function(triarch_target_sources target)
  set(call "triarch_target_sources(${target})")
  _triarch_require_enabled("${call}")
  set(sources ${ARGN})
  list(REMOVE_ITEM sources SOURCES PRIVATE)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${call}: there is no such target. Make it first.")
  elseif(NOT sources)
    message(FATAL_ERROR "${call}: name at least one source.")
  endif()

  _triarch_get(LANGUAGE COMPILE_FLAGS SOURCE_FLAGS)
  foreach(source IN LISTS sources)
    if(source MATCHES "^\\$<TARGET_OBJECTS:[^>]*>$")
      continue()
    elseif(source MATCHES "\\$<")
      message(
        FATAL_ERROR
        "${call}: the language of ${source} cannot be set, as it is a generator expression. "
        "Choose the file with if()."
      )
    elseif(NOT source MATCHES "\\.(cpp|cc|cxx|c\\+\\+|C|CPP|cu|hip)$")
      continue()
    endif()
    # As CMake does, a relative file that is not in the source folder is a generated one.
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      cmake_path(
        ABSOLUTE_PATH source
        BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
        OUTPUT_VARIABLE made
      )
      get_property(generated SOURCE "${made}" PROPERTY GENERATED)
      if(generated OR EXISTS "${made}")
        set(path "${made}")
      endif()
    endif()
    set(file SOURCE "${path}" TARGET_DIRECTORY "${target}")
    set_property(${file} PROPERTY LANGUAGE ${LANGUAGE})
    set_property(${file} APPEND PROPERTY COMPILE_OPTIONS ${COMPILE_FLAGS} ${SOURCE_FLAGS})
    get_property(options ${file} PROPERTY COMPILE_OPTIONS)
    set(profile "$<TARGET_PROPERTY:_TRIARCH_PROFILE_FLAGS>")
    if(LANGUAGE STREQUAL "CXX" AND NOT profile IN_LIST options)
      set_property(${file} APPEND PROPERTY COMPILE_OPTIONS "${profile}")
    endif()
    if(LANGUAGE STREQUAL "CXX" AND source MATCHES "\\.(cu|hip)$")
      set_property(${file} APPEND PROPERTY COMPILE_OPTIONS -xc++)
    endif()
  endforeach()
  target_sources("${target}" PRIVATE ${sources})

  _triarch_give_architectures("${target}")
  # Properties, as target_link_libraries() would dictate which of its signatures the project uses.
  set_property(TARGET "${target}" APPEND PROPERTY LINK_LIBRARIES triarch::device)
  set_property(TARGET "${target}" APPEND PROPERTY INTERFACE_LINK_LIBRARIES triarch::device)
  # A project that links the installed library needs this build's runtime, and no plan of its own.
  _triarch_get(LINK_LIBRARIES EXPORTED_LIBRARIES NEWER_LIBSTDCXX)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  set(needed ${NEWER_LIBSTDCXX})
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    list(PREPEND needed ${LINK_LIBRARIES} ${EXPORTED_LIBRARIES})
  endif()
  list(TRANSFORM needed REPLACE "^(.+)$" "$<INSTALL_INTERFACE:\\1>")
  set_property(TARGET "${target}" APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${needed})
  get_property(deferred TARGET "${target}" PROPERTY _TRIARCH_FINISHED_IN)
  if(NOT CMAKE_CURRENT_BINARY_DIR IN_LIST deferred)
    set_property(
      TARGET "${target}"
      APPEND
      PROPERTY _TRIARCH_FINISHED_IN "${CMAKE_CURRENT_BINARY_DIR}"
    )
    cmake_language(
      EVAL CODE "cmake_language(DEFER CALL _triarch_finish_target [[${target}]] ${LANGUAGE})"
    )
    _triarch_get(AT_FOLDER_END)
    if(AT_FOLDER_END)
      cmake_language(EVAL CODE "cmake_language(DEFER CALL ${AT_FOLDER_END})")
    endif()
  endif()
endfunction()

# At the end of the folder, when the project has set the target's own properties.
function(_triarch_finish_target target language)
  _triarch_default_profile("${target}")
  get_property(linker TARGET "${target}" PROPERTY LINKER_LANGUAGE)
  get_property(sources TARGET "${target}" PROPERTY SOURCES)
  if(NOT linker)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    list(FILTER sources INCLUDE REGEX "\\.[fF](90|95|03|08)?$")
    # A Fortran main program needs its own compiler's start-up code.
    if(sources AND type STREQUAL "EXECUTABLE")
      set_property(TARGET "${target}" PROPERTY LINKER_LANGUAGE Fortran)
    elseif(NOT language MATCHES "^(CXX|CUDA)$")
      set_property(TARGET "${target}" PROPERTY LINKER_LANGUAGE CXX)
    endif()
  endif()
  _triarch_follow_standard("${target}" ${language})
  _triarch_hold_to_plan("${target}" ${language})
endfunction()
