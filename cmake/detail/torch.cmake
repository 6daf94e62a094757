# Implements the component `torch`, and keeps a project's find_package(Torch) from changing the
# plan.

include_guard(GLOBAL)

# Finds the project's Python, and sets Triarch_torch_FOUND and, if that is false, the reason. It is a
# macro so that the caller gets FindPython's variables and Python_add_library().
macro(_triarch_find_torch)
  if(NOT Python_EXECUTABLE AND NOT Python_ROOT_DIR)
    _triarch_find_python()
    set(Python_EXECUTABLE "${TRIARCH_PYTHON}")
    if(Python3_EXECUTABLE)
      set(Python_EXECUTABLE "${Python3_EXECUTABLE}")
    endif()
  endif()
  if(NOT TARGET Python::Module OR NOT Python_Interpreter_FOUND)
    find_package(Python QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  endif()
  _triarch_ask_for_torch()
endmacro()

function(_triarch_ask_for_torch)
  execute_process(
    COMMAND
      "${Python_EXECUTABLE}" -c
      "import sys, importlib.util; del sys.path[0]; sys.exit(not importlib.util.find_spec('torch').origin)"
    RESULT_VARIABLE status
    OUTPUT_QUIET
    ERROR_QUIET
  )
  _triarch_get(BACKEND FOLLOWS_TORCH)
  set(Triarch_torch_FOUND FALSE PARENT_SCOPE)
  if(NOT status STREQUAL "0")
    set(fix "Install it there, or name the Python that has it in Python_EXECUTABLE.")
    if(SKBUILD)
      set(fix "Install it, and give pip --no-build-isolation so that the build can see it.")
    endif()
    set(_triarch_reason "The Python ${Python_EXECUTABLE} has no PyTorch. ${fix}" PARENT_SCOPE)
  elseif(BACKEND AND NOT FOLLOWS_TORCH)
    set(
      _triarch_reason
      "Triarch has already chosen without PyTorch. Ask for the component torch before the first triarch_enable_gpu(), or set TRIARCH_TORCH=ON."
      PARENT_SCOPE
    )
  else()
    set(Triarch_torch_FOUND TRUE PARENT_SCOPE)
    set_property(GLOBAL PROPERTY _TRIARCH_TORCH_PYTHON "${Python_EXECUTABLE}")
  endif()
endfunction()

# Removes Torch's architectures from the caller's CMAKE_CUDA_FLAGS. Torch's package appends its own
# choice there each time that it is found, and leaves the latest choice in NVCC_FLAGS_EXTRA.
function(_triarch_drop_torchs_architectures)
  if(NVCC_FLAGS_EXTRA AND COMMAND torch_cuda_get_nvcc_gencode_flag)
    # Torch adds -Xcudafe right after its architectures, so the user's own flags never match.
    list(JOIN NVCC_FLAGS_EXTRA " " added)
    string(REPLACE " ${added} -Xcudafe " " -Xcudafe " flags "${CMAKE_CUDA_FLAGS}")
    set(CMAKE_CUDA_FLAGS "${flags}" PARENT_SCOPE)
    # Torch also hides the user's -DCMAKE_CUDA_ARCHITECTURES behind an ordinary variable.
    if(CMAKE_CUDA_ARCHITECTURES STREQUAL "OFF")
      unset(CMAKE_CUDA_ARCHITECTURES PARENT_SCOPE)
    endif()
  endif()
endfunction()
