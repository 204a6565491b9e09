# A project of its own: copy this folder to start yours.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

set(OPBENCH_GIT "" CACHE STRING "A git URL to fetch opbench from, if it is not installed")
set(OPBENCH_TAG main CACHE STRING "The branch, tag or commit to fetch")
if(OPBENCH_GIT)
  include(FetchContent)
  FetchContent_Declare(opbench GIT_REPOSITORY "${OPBENCH_GIT}" GIT_TAG "${OPBENCH_TAG}")
  FetchContent_MakeAvailable(opbench)
else()
  find_package(opbench REQUIRED)
endif()

opbench_add_library(example ops.cc)
opbench_add_library(example_shapes shapes.cc)

option(EXAMPLE_CUDA "Build the CUDA kernel too; it needs CUDA 12 or later" OFF)
if(EXAMPLE_CUDA)
  # This gives machine code for every major version that nvcc knows, and PTX for later GPUs.
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    cmake_minimum_required(VERSION 3.23)
    set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "The GPUs to compile for")
  endif()
  enable_language(CUDA)
  opbench_add_library(example_gpu gpu.cu)
endif()

# cmake --build build --target bench
add_custom_target(bench USES_TERMINAL VERBATIM
  COMMAND opbench::opbench run "${PROJECT_SOURCE_DIR}/suite.toml" --lib $<TARGET_FILE:example>)
