# Declares triarch::device, which every target with device sources links, and the vendor's libraries.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/layout.cmake")

set_property(
  GLOBAL
  PROPERTY _TRIARCH_VENDORS_LIBRARIES blas fft rand sparse solver driver rtc
)

# Declares the triarch::* targets even without a plan, because an exported static library that was
# built with Triarch names them. Such a library brings its own runtime.
function(_triarch_declare_targets)
  if(TARGET triarch::device OR CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()
  _triarch_include_dir(headers)
  get_property(libraries GLOBAL PROPERTY _TRIARCH_VENDORS_LIBRARIES)
  foreach(
    name
    IN
    ITEMS device sort separable torch openmp runtime ${libraries}
  )
    add_library(triarch::${name} INTERFACE IMPORTED GLOBAL)
  endforeach()
  target_include_directories(triarch::device INTERFACE "${headers}")
  set_property(
    TARGET triarch::sort triarch::separable
    PROPERTY INTERFACE_LINK_LIBRARIES triarch::device
  )
  list(TRANSFORM libraries PREPEND triarch::)
  set_property(TARGET ${libraries} PROPERTY INTERFACE_LINK_LIBRARIES triarch::runtime)
endfunction()
