"""What Triarch does to a project. Each module reads its records, and adds commands for CMake."""
