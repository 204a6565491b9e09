# These programs measure opbench itself, and are built only on request.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

add_executable(tuner_benchmark EXCLUDE_FROM_ALL tuner_costs.cc)
target_link_libraries(tuner_benchmark PRIVATE opbench::ops opbench_harness)
add_executable(tuner_trace EXCLUDE_FROM_ALL tuner_trace.cc)
target_link_libraries(tuner_trace PRIVATE opbench::ops opbench_harness)

foreach(name history_accuracy history_scale)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(${name} PRIVATE opbench_results)
endforeach()
target_compile_definitions(history_scale PRIVATE HISTORY_PROGRAM="$<TARGET_FILE:opbench>")
add_dependencies(history_scale opbench)

find_package(benchmark REQUIRED)
add_executable(gate_benchmark EXCLUDE_FROM_ALL
  gate/main.cc gate/plain.cc gate/programs.cc gate/tally.cc gate/trials.cc)
target_link_libraries(gate_benchmark PRIVATE opbench_harness benchmark::benchmark)
target_compile_definitions(gate_benchmark PRIVATE
  GATE_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  GATE_PROGRAM="$<TARGET_FILE:opbench>"
  GATE_BUILTIN="$<TARGET_FILE:opbench_builtin>" GATE_SHIFTED="$<TARGET_FILE:shifted>"
  GATE_CONTROL="$<TARGET_FILE:opbench_control>"
  GATE_CONTROL_SLOWER="$<TARGET_FILE:opbench_control_slower>")
add_dependencies(gate_benchmark opbench shifted)
opbench_batch(gate_benchmark)

foreach(build base 0 16 32 48)
  foreach(kind plain relinked)
    set(target control_${kind}_${build})
    add_executable(${target} EXCLUDE_FROM_ALL gate/control_program.cc)
    target_link_libraries(${target} PRIVATE opbench_internal
      $<IF:$<STREQUAL:${kind},plain>,benchmark::benchmark_main,opbench::benchmark_main>)
    if(NOT build STREQUAL base)
      target_compile_definitions(${target} PRIVATE CONTROL_SHIFT="${build}")
    endif()
    if(NOT target STREQUAL control_plain_16)
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    add_dependencies(gate_benchmark ${target})
  endforeach()
endforeach()

# traits/generate.py links these with the traits of each benchmark, by the arguments in these files.
add_custom_target(traits_parts)
set(needs_program $<TARGET_FILE:benchmark::benchmark_main> $<TARGET_FILE:benchmark::benchmark>)
set(needs_relinked $<TARGET_FILE:benchmark::benchmark>)
set(needs_library -shared -static-libstdc++ -Xlinker --version-script=${PROJECT_SOURCE_DIR}/harness/package/exports.map
  $<TARGET_FILE:opbench_library> $<TARGET_FILE:opbench_interface> $<TARGET_FILE:opbench_ops_core>
  $<TARGET_FILE:opbench_ops_base> -fopenmp)
foreach(part program relinked library plain)
  string(REPLACE relinked program source ${part})
  add_library(traits_${part} OBJECT EXCLUDE_FROM_ALL traits/${source}.cc traits/workload.cc)
  target_link_libraries(traits_${part} PRIVATE opbench_internal benchmark::benchmark)
  add_dependencies(traits_parts traits_${part})
  file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/traits/${part}"
    CONTENT "\"$<JOIN:$<TARGET_OBJECTS:traits_${part}>;${needs_${part}};-pthread,\" \">\"\n")
endforeach()
target_link_libraries(traits_relinked PRIVATE opbench::benchmark_main)
target_link_libraries(traits_library PRIVATE opbench::library)
target_compile_definitions(traits_library PRIVATE OPBENCH_LIBRARY_NAME="traits" OPBENCH_LIBRARY_FLAGS="")
set_target_properties(traits_relinked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# zstd-versions builds this by itself. The target is for the linter.
add_library(zstd_program OBJECT EXCLUDE_FROM_ALL zstd_program.cc)
target_link_libraries(zstd_program PRIVATE opbench_internal benchmark::benchmark)

# These builds of the same kernels are slower for known causes; see explain/score.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_custom_target(explain_subjects)
  set(flags_scalar -fno-tree-vectorize)
  set(flags_O1 -O1)
  set(flags_narrow -mprefer-vector-width=128)
  foreach(variant base changed scalar O1 narrow)
    add_library(causes_${variant}_kernels OBJECT EXCLUDE_FROM_ALL explain/kernels.cc)
    target_link_libraries(causes_${variant}_kernels PUBLIC opbench_internal OpenMP::OpenMP_CXX)
    target_compile_definitions(causes_${variant}_kernels PRIVATE CHANGED=$<STREQUAL:${variant},changed>)
    target_compile_options(causes_${variant}_kernels PRIVATE -g -mavx2 -mfma ${flags_${variant}})
    opbench_add_library(causes_${variant}_library EXCLUDE_FROM_ALL explain/library.cc)
    add_executable(causes_${variant} EXCLUDE_FROM_ALL explain/program.cc)
    target_link_libraries(causes_${variant} PRIVATE benchmark::benchmark)
    foreach(target causes_${variant} causes_${variant}_library)
      target_link_libraries(${target} PRIVATE causes_${variant}_kernels)
      set_target_properties(${target} PROPERTIES OUTPUT_NAME causes_${variant} OPBENCH_NAME causes
        RUNTIME_OUTPUT_DIRECTORY explain LIBRARY_OUTPUT_DIRECTORY explain)
      add_dependencies(explain_subjects ${target})
    endforeach()
    if(NOT variant STREQUAL base)
      set_target_properties(causes_${variant} causes_${variant}_library PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endif()
