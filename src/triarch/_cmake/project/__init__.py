"""A CMake project as its report describes it: records, generator expressions and links."""
