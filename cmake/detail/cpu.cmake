# Enables the cpu backend: device sources are C++, with OpenMP where the compiler has it.

function(_triarch_enable_cpu)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    # Not the OpenMP::OpenMP_CXX target, whose flag would reach the host sources too.
    separate_arguments(flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
    set(libraries ${OpenMP_CXX_LIBRARIES})
  else()
    set(flags -pthread)
    set(libraries -pthread)
  endif()
  _triarch_describe_backend(LANGUAGE CXX SOURCE_FLAGS ${flags} LINK_LIBRARIES ${libraries})
endfunction()

_triarch_enable_cpu()
