"""What the CMake package runs. All of it needs only the standard library."""
