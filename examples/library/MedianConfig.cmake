# This only defines Triarch's targets. It makes no plan, and needs no GPU compiler and no Python.
include(CMakeFindDependencyMacro)
find_dependency(Triarch)
include("${CMAKE_CURRENT_LIST_DIR}/MedianTargets.cmake")
