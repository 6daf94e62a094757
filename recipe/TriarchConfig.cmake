# Leads find_package() to the package in site-packages, where it does not look. The folder's name has
# Python's version in it, which a noarch package cannot know. This is installed as the version file too.
file(
  GLOB _triarch_found
  "${CMAKE_CURRENT_LIST_DIR}/../../../lib/python3*/site-packages/triarch/cmake"
)
list(GET _triarch_found 0 _triarch_found)
file(REAL_PATH "${_triarch_found}" _triarch_found)
cmake_path(GET CMAKE_CURRENT_LIST_FILE FILENAME _triarch_name)
include("${_triarch_found}/${_triarch_name}")
unset(_triarch_name)
unset(_triarch_found)
