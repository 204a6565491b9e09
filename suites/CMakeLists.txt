find_package(Boost 1.74 CONFIG REQUIRED)

add_library(builtin_parts OBJECT ${only_on_request}
  builtin/layouts.cc
  builtin/reference/binary.cc
  builtin/reference/composite.cc
  builtin/reference/cuda_bounds.cc
  builtin/reference/evaluate.cc
  builtin/reference/powers.cc
  builtin/reference/reference.cc
  builtin/reference/rounding.cc
  builtin/reference/sums.cc
  builtin/reference/unary.cc
  builtin/routes.cc
  builtin/stretches.cc)
target_link_libraries(builtin_parts PRIVATE Boost::headers opbench::library opbench_internal)
opbench_batch(builtin_parts)

# add_builtin(NAME CATALOG [SOURCE...]), where CATALOG is opbench::ops or a target that adds GPU kernels.
function(add_builtin name catalog)
  opbench_add_library(${name} ${ARGN} builtin/library.cc)
  target_link_libraries(${name} PRIVATE builtin_parts ${catalog} opbench_internal)
  target_compile_definitions(${name} PRIVATE BUILTIN_HAS_CUDA=$<NOT:$<STREQUAL:${catalog},opbench::ops>>)
  set_target_properties(${name} PROPERTIES OPBENCH_NAME builtin)
endfunction()

if(OPBENCH_HAS_CUDA)
  set(builtin_catalog opbench::ops_cuda)
else()
  set(builtin_catalog opbench::ops)
endif()
add_builtin(opbench_builtin ${builtin_catalog} ${only_on_request})
set(installed opbench_control opbench_control_slower)
if(OPBENCH_CATALOG)
  list(APPEND installed opbench_builtin)
endif()

# DeviceTransform came with CUDA 12.9.
if(OPBENCH_HAS_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.9 AND PROJECT_IS_TOP_LEVEL)
  opbench_add_library(cub peers/cub.cu)
  set_target_properties(cub PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  list(APPEND installed cub)
endif()

if(BUILD_TESTING)
  add_builtin(emulated opbench_ops_emulated)
endif()

# What ci/bundle packs.
if(BUILD_TESTING AND OPBENCH_HAS_CUDA)
  add_custom_target(gpu_bundle)
  add_dependencies(gpu_bundle opbench gpu_tests)
endif()

opbench_add_library(opbench_control control/kernels.cc)
opbench_add_library(opbench_control_slower control/padding.cc control/kernels.cc)
target_compile_definitions(opbench_control PRIVATE CONTROL_IS_SLOWER=0)
target_compile_definitions(opbench_control_slower PRIVATE CONTROL_IS_SLOWER=1)
set_target_properties(opbench_control opbench_control_slower PROPERTIES OPBENCH_NAME control)

add_dependencies(opbench ${installed})
foreach(library IN LISTS installed)
  target_link_libraries(${library} PRIVATE opbench_internal)
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opbench")
  install(TARGETS ${library} LIBRARY DESTINATION lib/opbench)
endforeach()
install(DIRECTORY example DESTINATION share/opbench)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/opbench/suites")
set(suites accuracy alignment axes backends nightly policies quick sparse tuning)
list(TRANSFORM suites APPEND .toml)
foreach(suite IN LISTS suites ITEMS python/mxnet_suite.py python/numpy_suite.py python/pytorch_suite.py)
  configure_file(${suite} "${PROJECT_BINARY_DIR}/share/opbench/suites/" COPYONLY)
  install(FILES ${suite} DESTINATION share/opbench/suites)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  opbench_add_library(example example/ops.cc)
  opbench_add_library(example_shapes example/shapes.cc)
  foreach(library example example_shapes)
    target_link_libraries(${library} PRIVATE opbench_internal)
    set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${BUILD_TESTING}>>)
  endforeach()

  include(peers/peers.cmake)

  add_builtin(shifted ${builtin_catalog} control/padding.cc)
  set_target_properties(shifted PROPERTIES EXCLUDE_FROM_ALL ON)
  include(control/edited.cmake)
endif()
