# The planner has questioned the compiler.
set(CMAKE_ICPX_COMPILER_WORKS TRUE)
