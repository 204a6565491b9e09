# The same kernels as C++. A source's language is set for a folder, so this needs one of its own.
list(TRANSFORM host_sources PREPEND ../)
list(TRANSFORM kernel_sources PREPEND ../)
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -O0)
add_library(opbench_ops_emulated STATIC ${host_sources} ${kernel_sources} emulated_blas.cc emulator.cc)
target_link_libraries(opbench_ops_emulated PUBLIC opbench_ops PRIVATE opbench_internal opbench_kernel_flags)
opbench_batch(opbench_ops_emulated)

add_library(cuda_kernel_tests OBJECT
  ../kernels/broadcast_test.cc ../kernels/lines_test.cc ../kernels/map_test.cc ../kernels/moves_test.cc
  rehearsal.cc)
target_link_libraries(cuda_kernel_tests PRIVATE opbench_ops opbench_internal GTest::gtest)
target_compile_options(cuda_kernel_tests PRIVATE $<$<CONFIG:Release>:-O0>)
opbench_batch(cuda_kernel_tests)

opbench_add_tests(emulated_tests LABEL unit
  SOURCES ../ops_test.cc emulated_device.cc
  LIBRARIES cuda_kernel_tests opbench_ops_emulated)

if(OPBENCH_HAS_CUDA)
  opbench_add_tests(gpu_tests LABEL gpu PREFIX Gpu.
    SOURCES real_device.cc
    LIBRARIES cuda_kernel_tests opbench::ops_cuda)
  set_target_properties(gpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

  # The runtime's calls go to a script in the test, so this links no CUDA library.
  opbench_add_tests(cuda_runtime_tests LABEL unit SOURCES ../runtime.cc ../runtime_test.cc LIBRARIES opbench_ops)
  target_include_directories(cuda_runtime_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

add_test(NAME Cuda.Toolkit
  COMMAND "${CMAKE_COMMAND}" -DHAS_CUDA=${OPBENCH_HAS_CUDA} "-DTOOLKIT=${CUDAToolkit_BIN_DIR}/.."
    "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/toolkit_test"
    "-DGENERATOR=${CMAKE_GENERATOR}" -P "${PROJECT_SOURCE_DIR}/ops/cuda/toolkit_test.cmake")
