site_name: Triarch
site_dir: build/site
theme:
  name: mkdocs
  navigation_depth: 3

# The hook adds index.md, which is the README, and all that is under repository/.
hooks: [tools/site_hooks.py]
watch: [README.md, CHANGELOG.md, CONTRIBUTING.md, src]

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            allow_inspection: false  # The sources are read, so that the site needs no built kernels.
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Home: index.md
  - Tutorials:
      - getting-started.md
      - migrating.md
  - Guides:
      - Setting up:
          - installing.md
          - templates.md
          - snapshots.md
          - reporting.md
      - Existing code:
          - cuda-toolkit.md
          - separable.md
          - openmp.md
          - kokkos.md
          - other-builds.md
      - Python:
          - python.md
          - pytorch.md
      - Shipping:
          - exporting.md
          - packaging.md
          - conda.md
          - inspect.md
      - Tuning:
          - tuning.md
          - tuner.md
          - grids.md
          - rtc.md
      - Working on Triarch:
          - repository/CONTRIBUTING.md
          - development.md
          - test-toolchains.md
          - emulator.md
          - extending.md
  - Reference:
      - The plan:
          - choosing.md
          - hardware.md
          - toolchains.md
          - other-settings.md
      - Building:
          - cmake.md
          - flags.md
          - dialects.md
          - device-headers.md
          - commands.md
      - Kernels and Python:
          - library.md
          - contexts.md
          - kernels.md
          - python-reference.md
          - performance.md
      - The project:
          - support.md
          - repository/examples/README.md
          - interface.md
          - repository/CHANGELOG.md
      - Internals:
          - architecture.md
          - sort-methods.md
          - conformance.md
