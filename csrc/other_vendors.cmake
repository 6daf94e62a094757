# A build tree has one vendor. Each further vendor in TRIARCH_ARCH gets a nested tree of its own, of
# which only the module is built and installed.

# Writes the user's settings as an initial cache for a nested tree. Only values that were cached
# before the planner ran count as the user's; later ones belong to this tree.
function(_triarch_write_users_settings path)
  _triarch_get(SETTINGS OTHERS_SETTINGS)
  get_cmake_property(names CACHE_VARIABLES)
  list(
    FILTER names
    INCLUDE
    REGEX
      "^CMAKE_((CXX|CUDA|HIP|SYCL)_(FLAGS.*|COMPILER_LAUNCHER)|CXX_(COMPILER|STANDARD)|SYSROOT.*|.*_LINKER_FLAGS|BUILD_TYPE|MAKE_PROGRAM|TOOLCHAIN_FILE|PREFIX_PATH|INSTALL_RPATH.*|SKIP_.*RPATH)$"
  )
  set(text "")
  foreach(name IN LISTS names SETTINGS OTHERS_SETTINGS ITEMS TRIARCH_PYTHON)
    _triarch_get(CACHED_${name})
    if(NOT CACHED_${name} STREQUAL "")
      string(APPEND text "set(${name} [==[${CACHED_${name}}]==] CACHE STRING \"\" FORCE)\n")
    endif()
  endforeach()
  file(WRITE "${path}" "${text}")
endfunction()

function(_triarch_add_vendor backend architectures)
  set(tree "${PROJECT_BINARY_DIR}/${backend}")
  _triarch_write_users_settings("${tree}/settings.cmake")
  # The folder for libraries depends on the prefix and the distribution, so this tree decides it.
  include(GNUInstallDirs)
  _triarch_get(OTHER_VENDORS)
  set(beside ${TRIARCH_BACKEND_USED} ${OTHER_VENDORS})
  list(REMOVE_ITEM beside ${backend})
  execute_process(
    COMMAND
      "${CMAKE_COMMAND}" -E env --unset=TRIARCH_ARCH "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}"
      -B "${tree}" -G "${CMAKE_GENERATOR}" -C "${tree}/settings.cmake"
      "-DTRIARCH_ARCH=${architectures}" "-D_TRIARCH_BUILT_BESIDE=${beside}"
      -DTRIARCH_BUILD_BENCHMARKS=OFF "-DCMAKE_INSTALL_PREFIX:PATH=${CMAKE_INSTALL_PREFIX}"
      "-DCMAKE_INSTALL_LIBDIR:PATH=${CMAKE_INSTALL_LIBDIR}"
    COMMAND_ERROR_IS_FATAL ANY
  )
  set(module libtriarch_${backend}.so)
  get_property(by_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  add_custom_target(
    triarch_${backend}
    COMMAND "${CMAKE_COMMAND}" --build "${tree}" --config $<CONFIG> --target triarch_${backend}
    COMMAND "${CMAKE_COMMAND}" -E make_directory $<TARGET_FILE_DIR:triarch>
    COMMAND
      "${CMAKE_COMMAND}" -E copy_if_different "${tree}/lib/$<${by_config}:$<CONFIG>/>${module}"
      $<TARGET_FILE_DIR:triarch>
    USES_TERMINAL
    VERBATIM
  )
  add_dependencies(triarch triarch_${backend})
  if(TRIARCH_INSTALL)
    install(
      CODE
        "execute_process(
           COMMAND [==[${CMAKE_COMMAND}]==] --install [==[${tree}]==] --config $<CONFIG>
                   --component module --prefix \"\${CMAKE_INSTALL_PREFIX}\"
           COMMAND_ERROR_IS_FATAL ANY)"
      COMPONENT module
    )
  endif()
endfunction()

_triarch_get(OTHER_VENDORS)
foreach(backend IN LISTS OTHER_VENDORS)
  _triarch_get(ARCH_OF_${backend})
  _triarch_add_vendor(${backend} "${ARCH_OF_${backend}}")
endforeach()
