"""What the build backend and CMake's planner share about a wheel for several vendors."""

# The build backend sets this variable to tell CMake's planner that the wheel has other vendors'
# builds too.
ONE_OF_SEVERAL = "_TRIARCH_ONE_OF_SEVERAL"
NEEDS_AN_EXTENSION = (
    "a wheel for several vendors chooses its build when an extension module is imported, and this "
    "one has none.",
    "Build a wheel for each vendor.",
)
