find_package(OpenMP REQUIRED COMPONENTS CXX)

# Tensors and the machine's limits: no kernels and no OpenMP, so the harness may link it.
add_library(opbench_ops_base STATIC
  cpu/isa.cc host.cc quota.cc shape.cc sparse/pattern.cc tensor.cc text.cc tuning/policy.cc)
target_include_directories(opbench_ops_base PUBLIC
  "$<BUILD_INTERFACE:${OPBENCH_INCLUDE}/ops>" $<INSTALL_INTERFACE:include>)
target_compile_features(opbench_ops_base PUBLIC cxx_std_20)

# Loops, modes and the tuner, for the catalog's functors and for users' alike.
add_library(opbench_ops_core STATIC
  checks.cc cpu/float_mode.cc cpu/gather.cc cpu/runner.cc cpu/tail.cc cpu/team.cc cpu/transfer.cc
  engine.cc families/elementwise.cc promotion.cc settings.cc tuner.cc tuning/probes.cc
  tuning/profile.cc tuning/wakeups.cc)
target_link_libraries(opbench_ops_core PUBLIC opbench_ops_base OpenMP::OpenMP_CXX)
target_compile_definitions(opbench_ops_core PRIVATE OPBENCH_TUNING=$<BOOL:${OPBENCH_TUNING}>)

# Alignment keeps code that merely moved from changing speed. The floating-point options let loops
# vectorise, and give the same bits wherever an element lies; none of them changes IEEE results.
add_library(opbench_kernel_flags INTERFACE)
add_library(opbench::kernel_flags ALIAS opbench_kernel_flags)
target_compile_options(opbench_kernel_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-falign-functions=64;-ffunction-sections>"
  # Clang keeps loops that run once, and would run their padding every time.
  "$<$<COMPILE_LANGUAGE:C,CXX>:$<$<NOT:$<CXX_COMPILER_ID:Clang>>:-falign-loops=64>>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xfatbin=-compress-all>"
  # Clang would remark on every loop that it leaves scalar, and on every vector that is inlined away.
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed;-Wno-psabi>"
  # nvcc takes every lambda with a template parameter for a mistake.
  "$<$<COMPILE_LANGUAGE:CUDA>:-diag-suppress=445>")

add_library(opbench_ops STATIC ${only_on_request}
  cpu/lines.cc cpu/rsqrt.cc families/add_n.cc families/algebraic.cc families/arange.cc families/binary.cc
  families/broadcast.cc families/broadcast_backward.cc families/composite.cc
  families/exponential.cc families/gamma.cc families/lines.cc families/matmul.cc families/other.cc
  families/powers.cc families/scalar.cc families/split.cc families/stages.cc families/stretch.cc
  families/transpose.cc families/trigonometric.cc
  graph/executor.cc graph/fusion.cc graph/graph.cc onednn/dispatch.cc onednn/eligibility.cc ops.cc
  sparse/csr_union.cc sparse/inference.cc sparse/kept.cc sparse/merge.cc sparse/merged.cc
  sparse/ops.cc sparse/parts.cc sparse/plan.cc sparse/row_union.cc sparse/spread.cc
  sparse/tasks.cc sparse/tensor.cc)
include(onednn/find.cmake)
# No formula in these files depends on how its products are rounded, so they may use fused multiply-adds.
set_source_files_properties(cpu/lines.cc cpu/rsqrt.cc families/exponential.cc families/trigonometric.cc PROPERTIES
  COMPILE_OPTIONS -ffp-contract=fast)
# GCC would make short loops into calls of memcpy, or into half-wide moves that stall the next load.
set_property(SOURCE cpu/gather.cc cpu/lines.cc APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fno-loop-unroll-and-jam;-falign-loops=16>")
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(opbench_ops PRIVATE cpu/libmvec.cc)
  set_source_files_properties(cpu/libmvec.cc PROPERTIES COMPILE_OPTIONS -mavx512f SKIP_UNITY_BUILD_INCLUSION ON)
endif()
add_library(opbench::ops ALIAS opbench_ops)
target_link_libraries(opbench_ops PUBLIC opbench_ops_core)

foreach(target opbench_ops_base opbench_ops_core opbench_ops)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:opbench_internal> $<BUILD_INTERFACE:opbench_kernel_flags>)
endforeach()

# The loops that are timed stay apart, so that their machine code depends on no neighbour.
opbench_batch(opbench_ops_base)
opbench_batch(opbench_ops_core cpu/gather.cc cpu/runner.cc cpu/tail.cc cpu/team.cc cpu/transfer.cc)
opbench_batch(opbench_ops cpu/rsqrt.cc sparse/row_union.cc
  families/algebraic.cc families/binary.cc families/broadcast_backward.cc families/gamma.cc
  families/other.cc families/powers.cc families/scalar.cc)

if(BUILD_TESTING)
  opbench_add_tests(ops_tests LABEL unit
    SOURCES convert_test.cc cpu/float_mode_test.cc cpu/gather_test.cc cpu/parallel_test.cc
      cpu/runner_test.cc
      families/composite_test.cc families/lines_test.cc
      engine_test.cc functors/gradient_test.cc graph/graph_test.cc half_test.cc
      onednn/dispatch_test.cc ops_test.cc quota_test.cc sparse/inference_test.cc sparse/ops_test.cc
      sparse/tensor_test.cc tensor_test.cc
      tuner_test.cc tuning/model_test.cc tuning/profile_test.cc tuning/wakeups_test.cc
    LIBRARIES opbench::ops)
  target_compile_definitions(ops_tests PRIVATE OPBENCH_TUNING=$<BOOL:${OPBENCH_TUNING}>)

  # The tests need NumPy, which the system's package gives to the system's interpreter.
  find_program(OPBENCH_PYTHON python3 HINTS /usr/bin)
  if(OPBENCH_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    add_library(from_python MODULE testing/from_python.cc)
    target_link_libraries(from_python PRIVATE opbench::ops opbench_internal)
    add_test(NAME Python.OperatorsAgreeWithNumPy
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/testing"
      COMMAND "${OPBENCH_PYTHON}" -B -m unittest discover --pattern *_test.py)
    set_tests_properties(Python.OperatorsAgreeWithNumPy PROPERTIES
      ENVIRONMENT "OPS_LIBRARY=$<TARGET_FILE:from_python>;HAS_ONEDNN=$<BOOL:${threading}>")
  endif()

  # The example in the manual, as it stands there.
  set(manual "${PROJECT_SOURCE_DIR}/docs/reference/ops-library.md")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manual}")
  file(READ "${manual}" example)
  string(REGEX REPLACE "^.*```cpp\n([^`]*)```.*$" "\\1" example "${example}")
  file(CONFIGURE OUTPUT example.cc CONTENT "@example@" @ONLY)
  add_executable(ops_example "${CMAKE_CURRENT_BINARY_DIR}/example.cc")
  target_link_libraries(ops_example PRIVATE opbench::ops)
  add_test(NAME Manual.OpsExample COMMAND ops_example)
  set_tests_properties(Manual.OpsExample PROPERTIES PASS_REGULAR_EXPRESSION "^0 0 22 23 0 46 \n$")
endif()

add_subdirectory(cuda)
