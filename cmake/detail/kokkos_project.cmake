# Kokkos's project() includes this file in place of the user's CMAKE_PROJECT_Kokkos_INCLUDE, so the
# user's files are included from here.

get_property(_triarch_files GLOBAL PROPERTY _TRIARCH_USERS_KOKKOS_INCLUDE)
foreach(_triarch_file IN LISTS _triarch_files)
  include("${_triarch_file}")
endforeach()
set_property(GLOBAL PROPERTY _TRIARCH_KOKKOS_STEERED ON)
_triarch_report_kokkos(configuring "${PROJECT_SOURCE_DIR}")
