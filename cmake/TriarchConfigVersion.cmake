# The version is read from the conda recipe, whose possible places detail/layout.json lists.
set(_triarch_recipe "${CMAKE_CURRENT_LIST_DIR}/python/triarch/recipe/recipe.yaml")
if(NOT EXISTS "${_triarch_recipe}")
  set(_triarch_recipe "${CMAKE_CURRENT_LIST_DIR}/../recipe/recipe.yaml")
endif()
# A copy of Triarch that leaves the recipe out still serves a project that asks for no version.
set(PACKAGE_VERSION unknown)
if(EXISTS "${_triarch_recipe}")
  file(STRINGS "${_triarch_recipe}" PACKAGE_VERSION REGEX "^  version: " LIMIT_COUNT 1)
  string(REGEX MATCH "[0-9][0-9.]*" PACKAGE_VERSION "${PACKAGE_VERSION}")
endif()
unset(_triarch_recipe)

# Releases are backward compatible, so every later version satisfies a request for an earlier one.
set(PACKAGE_VERSION_COMPATIBLE TRUE)
if(PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE FALSE)
elseif(PACKAGE_FIND_VERSION_RANGE AND PACKAGE_VERSION VERSION_GREATER PACKAGE_FIND_VERSION_MAX)
  set(PACKAGE_VERSION_COMPATIBLE FALSE)
elseif(
  PACKAGE_FIND_VERSION_RANGE_MAX STREQUAL "EXCLUDE"
  AND PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION_MAX
)
  set(PACKAGE_VERSION_COMPATIBLE FALSE)
elseif(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
