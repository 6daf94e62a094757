# Enables the cpu backend: device sources are C++, with OpenMP where the compiler has it.

function(_triarch_enable_cpu)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    # This avoids the OpenMP::OpenMP_CXX target, whose flag would reach the host sources too.
    separate_arguments(flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
    set(libraries "${OpenMP_CXX_LIBRARIES}")
  else()
    set(flags -pthread)
    set(libraries -pthread)
  endif()
  set_property(GLOBAL PROPERTY _TRIARCH_THREAD_FLAGS "${flags}")
  set_property(GLOBAL PROPERTY _TRIARCH_THREAD_LIBRARIES "${libraries}")
  set_property(TARGET triarch::device PROPERTY INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

_triarch_enable_cpu()
