# The planner has already probed the compiler, so CMake need not test it.
set(CMAKE_ICPX_COMPILER_WORKS TRUE)
