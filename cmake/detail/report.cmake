#[=[
Writes down what CMake knows of the project, raw, for Python to decide on.

The report is a JSON list of records, which src/triarch/_cmake/project/records.py reads. Local names
start with _triarch_ wherever CMake may unset them, as a cache entry of that name would show through.
#]=]

include_guard(GLOBAL)

# Sets `q` to a placeholder that stands for JSON's quotes until the text between them is escaped.
macro(_triarch_quote_mark)
  string(ASCII 1 q)
endmacro()

function(_triarch_write_records path text)
  _triarch_quote_mark()
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "${q}" "\"" text "${text}")
  file(WRITE "${path}" "[${text}{}]")
endfunction()

# Adds a record of each property in ARGN that has a value. `scope` is as in get_property(), or is
# DEFINITION to read the variables of the folder `name`.
function(_triarch_report kind name scope)
  _triarch_quote_mark()
  set(_triarch_text "{${q}kind${q}:${q}${kind}${q},${q}name${q}:${q}${name}${q}")
  foreach(_triarch_name IN LISTS ARGN)
    if(scope STREQUAL "DEFINITION")
      get_directory_property(_triarch_value DIRECTORY "${name}" DEFINITION ${_triarch_name})
    else()
      get_property(_triarch_value ${scope} PROPERTY ${_triarch_name})
    endif()
    if(NOT "${_triarch_value}" STREQUAL "")
      string(APPEND _triarch_text ",${q}${_triarch_name}${q}:${q}${_triarch_value}${q}")
    endif()
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY _TRIARCH_REPORT "${_triarch_text}},\n")
endfunction()

# Adds a record of the further arguments, which are pairs of a name and its value.
function(_triarch_report_values kind name)
  _triarch_quote_mark()
  set(text "{${q}kind${q}:${q}${kind}${q},${q}name${q}:${q}${name}${q}")
  set(key 2)
  while(key LESS ARGC)
    math(EXPR value "${key} + 1")
    string(APPEND text ",${q}${ARGV${key}}${q}:${q}${ARGV${value}}${q}")
    math(EXPR key "${key} + 2")
  endwhile()
  set_property(GLOBAL APPEND_STRING PROPERTY _TRIARCH_REPORT "${text}},\n")
endfunction()

# Reports the aliases that a target links. An alias of an imported target is visible only in the
# folders where that imported target is.
function(_triarch_report_aliases target)
  get_property(_triarch_own TARGET "${target}" PROPERTY LINK_LIBRARIES)
  get_property(_triarch_handed TARGET "${target}" PROPERTY INTERFACE_LINK_LIBRARIES)
  string(
    REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*"
    names
    "${_triarch_own};${_triarch_handed}"
  )
  foreach(name IN LISTS names)
    if(TARGET "${name}")
      get_property(is_alias TARGET "${name}" PROPERTY ALIASED_TARGET SET)
      if(is_alias)
        _triarch_report(alias "${name}" "TARGET;${name}" ALIASED_TARGET)
      endif()
    endif()
  endforeach()
endfunction()

function(_triarch_report_target kind target)
  set(
    usage
    LINK_LIBRARIES
    SOURCES
    COMPILE_OPTIONS
    COMPILE_DEFINITIONS
    COMPILE_FEATURES
    INCLUDE_DIRECTORIES
    PRECOMPILE_HEADERS
  )
  list(TRANSFORM usage PREPEND INTERFACE_ OUTPUT_VARIABLE names)
  list(APPEND names TYPE BINARY_DIR INTERFACE_LINK_LIBRARIES_DIRECT)
  if(kind STREQUAL "target")
    list(
      APPEND names
      ${usage}
      SOURCE_DIR
      EXCLUDE_FROM_ALL
      COMPILE_FLAGS
      DISABLE_PRECOMPILE_HEADERS
      LINKER_LANGUAGE
      RULE_LAUNCH_COMPILE
      RULE_LAUNCH_LINK
      CXX_STANDARD
      CXX_VISIBILITY_PRESET
      SYCL_CXX_STANDARD
      CUDA_STANDARD
      CUDA_VISIBILITY_PRESET
      CUDA_ARCHITECTURES
      CUDA_SEPARABLE_COMPILATION
      HIP_STANDARD
      HIP_VISIBILITY_PRESET
      HIP_ARCHITECTURES
      HIP_COMPILER_LAUNCHER
      _TRIARCH_GRIDS
      _TRIARCH_PRE_LINK_HOOK
      _TRIARCH_POST_BUILD_HOOK
    )
  elseif(target STREQUAL "triarch::kernels")
    list(APPEND names LOCATION)
  endif()
  _triarch_report(${kind} "${target}" "TARGET;${target}" ${names} ${ARGN})
  _triarch_report_aliases("${target}")
  get_property(_triarch_sources TARGET "${target}" PROPERTY INTERFACE_SOURCES)
  set_property(GLOBAL APPEND PROPERTY _TRIARCH_INTERFACE_SOURCES ${_triarch_sources})
endfunction()

# Reports the properties that each file which `list` may name has in `folder`.
function(_triarch_report_sources folder list)
  get_directory_property(source_folder DIRECTORY "${folder}" SOURCE_DIR)
  _triarch_report_values(sources "${folder}")
  string(REGEX REPLACE "\\$<[A-Z_0-9]+:|\\$<|>:|>" ";" names "${list}")
  if(list MATCHES "\\$<IF:")
    string(REPLACE "," ";" names "${names};${names}")
  endif()
  list(FILTER names INCLUDE REGEX "[^/]\\.[A-Za-z][A-Za-z0-9+]*$")
  list(FILTER names EXCLUDE REGEX "\\.(h|hh|hpp|cuh)$")
  foreach(name IN LISTS names)
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${source_folder}" NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}" AND NOT IS_ABSOLUTE "${name}")
      get_property(_triarch_made SOURCE "${path}" DIRECTORY "${folder}" PROPERTY GENERATED)
      if(NOT _triarch_made)
        cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${folder}" NORMALIZE OUTPUT_VARIABLE path)
      endif()
    endif()
    _triarch_report(
      source
      "${path}"
      "SOURCE;${path};DIRECTORY;${folder}"
      LANGUAGE
      HEADER_FILE_ONLY
      EXTERNAL_OBJECT
      COMPILE_OPTIONS
      COMPILE_FLAGS
      COMPILE_DEFINITIONS
      INCLUDE_DIRECTORIES
      SKIP_PRECOMPILE_HEADERS
    )
  endforeach()
endfunction()

function(_triarch_report_variables folder)
  get_directory_property(build_type DIRECTORY "${folder}" DEFINITION CMAKE_BUILD_TYPE)
  string(TOUPPER "${CMAKE_CONFIGURATION_TYPES};${build_type}" each)
  list(TRANSFORM each PREPEND FLAGS_)
  list(
    APPEND each
    FLAGS
    COMPILER
    COMPILER_ARG1
    COMPILER_ID
    COMPILER_VERSION
    COMPILER_WRAPPER
    STANDARD_INCLUDE_DIRECTORIES
  )
  set(
    names
    TRIARCH_BACKEND_USED
    CMAKE_BUILD_TYPE
    CMAKE_CONFIGURATION_TYPES
    CMAKE_EXE_LINKER_FLAGS
    CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES
    TORCH_INSTALL_PREFIX
    Python_INCLUDE_DIRS
    Python3_INCLUDE_DIRS
    PYTHON_INCLUDE_DIRS
  )
  foreach(
    language
    IN
    ITEMS C CXX Fortran CUDA HIP SYCL
  )
    list(TRANSFORM each PREPEND CMAKE_${language}_ OUTPUT_VARIABLE more)
    list(APPEND names ${more})
  endforeach()
  _triarch_report(variables "${folder}" DEFINITION ${names})
endfunction()

function(_triarch_report_folder folder)
  _triarch_report(
    folder
    "${folder}"
    "DIRECTORY;${folder}"
    SOURCE_DIR
    PARENT_DIRECTORY
    IMPORTED_TARGETS
    EXCLUDE_FROM_ALL
    COMPILE_DEFINITIONS
    RULE_LAUNCH_COMPILE
    RULE_LAUNCH_LINK
  )
  _triarch_report_variables("${folder}")
  get_directory_property(targets DIRECTORY "${folder}" IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    # An import that is not visible here was reported at its folder's end, if at all.
    if(TARGET "${target}")
      _triarch_report_target(imported "${target}")
    endif()
  endforeach()
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(NOT type STREQUAL "UTILITY")
      _triarch_report_target(target "${target}")
      get_property(_triarch_sources TARGET "${target}" PROPERTY SOURCES)
      set_property(DIRECTORY "${folder}" APPEND PROPERTY _TRIARCH_SOURCES "${_triarch_sources}")
    endif()
  endforeach()
endfunction()

# Sets `result` to the build folders of `folder` and of all below it. Build folders are used because
# one source folder may be added several times.
function(_triarch_folders_from folder result)
  get_directory_property(found DIRECTORY "${folder}" BINARY_DIR)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _triarch_folders_from("${child}" below)
    list(APPEND found ${below})
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(_triarch_report_project path)
  _triarch_folders_from("${CMAKE_BINARY_DIR}" folders)
  _triarch_get(
    FOLDERS
    OTHERS_SETTINGS
    BACKEND
    THREAD_FLAGS
    THREAD_LIBRARIES
  )
  list(APPEND folders ${FOLDERS})
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    _triarch_report_folder("${folder}")
  endforeach()
  _triarch_get(INTERFACE_SOURCES)
  foreach(folder IN LISTS folders)
    get_directory_property(own DIRECTORY "${folder}" _TRIARCH_SOURCES)
    _triarch_report_sources("${folder}" "${own};${INTERFACE_SOURCES}")
  endforeach()

  _triarch_python_command(PYTHON_COMMAND)
  set(DETAIL_FOLDER "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  _triarch_report(
    tree
    ""
    GLOBAL
    ENABLED_LANGUAGES
    GENERATOR_IS_MULTI_CONFIG
    RULE_LAUNCH_COMPILE
    RULE_LAUNCH_LINK
  )
  _triarch_report(
    tree
    ""
    VARIABLE
    BACKEND
    THREAD_FLAGS
    THREAD_LIBRARIES
    PYTHON_COMMAND
    DETAIL_FOLDER
    CMAKE_COMMAND
    CMAKE_GENERATOR
  )
  foreach(name IN LISTS OTHERS_SETTINGS)
    _triarch_report_values(tree "" CACHED_${name} "$CACHE{${name}}")
  endforeach()
  _triarch_get(REPORT)
  _triarch_write_records("${path}" "${REPORT}")
endfunction()
