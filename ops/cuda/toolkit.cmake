# Settles OPBENCH_CUDA. If it comes to on, OPBENCH_HAS_CUDA is set and the language is enabled.
set(OPBENCH_HAS_CUDA OFF)
include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cxx20.cmake")
string(TOUPPER "${OPBENCH_CUDA}" wanted)
if(NOT wanted)
  return()
endif()

# Ends this file. The reason is an error if CUDA was demanded, and otherwise a message of this level.
macro(opbench_do_without_cuda level reason)
  if(NOT wanted STREQUAL AUTO)
    message(FATAL_ERROR "OPBENCH_CUDA is on, but ${reason}")
  endif()
  message(${level} "Building for the CPU alone, since ${reason}")
  return()
endmacro()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  opbench_do_without_cuda(STATUS
    "no CUDA Toolkit 12 or later was found. Put nvcc on the PATH, or set CUDAToolkit_ROOT.")
endif()

set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}")
if(CMAKE_CUDA_COMPILER)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
endif()
set(host_compiler "${CMAKE_CXX_COMPILER}")
if(CMAKE_CUDA_HOST_COMPILER)
  set(host_compiler "${CMAKE_CUDA_HOST_COMPILER}")
endif()
separate_arguments(nvcc_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
execute_process(COMMAND "${nvcc}" ${nvcc_flags} -ccbin "${host_compiler}" -std=c++20 -x cu -E /dev/null
  RESULT_VARIABLE status OUTPUT_QUIET ERROR_FILE "${PROJECT_BINARY_DIR}/nvcc.log")
if(NOT status EQUAL 0)
  opbench_do_without_cuda(WARNING
    "nvcc refuses ${host_compiler}, as ${PROJECT_BINARY_DIR}/nvcc.log shows. Set CMAKE_CUDA_HOST_COMPILER.")
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE supported)
  string(REGEX MATCHALL "[0-9]+" supported "${supported}")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
  set(capabilities "")
  if(status EQUAL 0)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${listing}")
  endif()
  string(REPLACE "." "" cards "${capabilities}")
  opbench_cuda_architectures(architectures "${supported}" "${cards}")
  if(NOT architectures)
    list(JOIN capabilities " and " capabilities)
    opbench_do_without_cuda(WARNING
      "CUDA ${CUDAToolkit_VERSION} cannot compile the kernels for a GPU of compute capability \
${capabilities}. They need 7.0 with CUDA 12, and 7.5 with CUDA 13. To compile for another machine, \
set CMAKE_CUDA_ARCHITECTURES.")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The GPUs to compile for")
endif()
set(CMAKE_CUDA_COMPILER "${nvcc}")
set(CMAKE_CUDA_HOST_COMPILER "${host_compiler}")
enable_language(CUDA)
set(OPBENCH_HAS_CUDA ON)
