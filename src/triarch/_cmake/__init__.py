"""The modules that the CMake package runs. They need only the standard library."""
