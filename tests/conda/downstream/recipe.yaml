# A C++ package that links libtriarch, and names no GPU.
package:
  name: ranks
  version: "1"

source:
  - path: .

build:
  script:
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
    - cmake --build build --target install

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - libtriarch

tests:
  - script:
      - ranks
