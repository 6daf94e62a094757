"""What Triarch does to a project. Each module reads the report, and adds commands for CMake."""
