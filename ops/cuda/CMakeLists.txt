set(host_sources ops.cc plans/broadcast.cc plans/elementwise.cc plans/lines.cc plans/moves.cc)
set(kernel_sources
  kernels/scalar.cu kernels/trigonometric.cu kernels/binary.cu kernels/algebraic.cu
  kernels/broadcast.cu kernels/exponential.cu kernels/gamma.cu kernels/lines.cu kernels/moves.cu
  kernels/other.cu kernels/powers.cu)

if(OPBENCH_HAS_CUDA)
  # clang-tidy reads the kernels as the emulator's, since it does not know nvcc's options.
  add_library(opbench_cuda_kernels OBJECT ${kernel_sources})
  set_target_properties(opbench_cuda_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(opbench_cuda_kernels PRIVATE opbench_ops_base opbench_internal opbench_kernel_flags)

  add_library(opbench_ops_cuda STATIC ${host_sources} blas.cc runtime.cc $<TARGET_OBJECTS:opbench_cuda_kernels>)
  add_library(opbench::ops_cuda ALIAS opbench_ops_cuda)
  target_link_libraries(opbench_ops_cuda
    PUBLIC opbench_ops CUDA::cudart_static ${CMAKE_DL_LIBS}
    PRIVATE $<BUILD_INTERFACE:opbench_internal>)
  opbench_batch(opbench_ops_cuda)
endif()

if(BUILD_TESTING)
  add_subdirectory(testing)
endif()
