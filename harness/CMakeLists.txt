find_package(benchmark REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(LIBELF_INCLUDE_DIR gelf.h REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)
find_path(CEREAL_INCLUDE_DIR cereal/cereal.hpp REQUIRED)

# What both sides of the library interface use.
add_library(opbench_interface STATIC opbench/exact.cc opbench/layout.cc)
file(MAKE_DIRECTORY "${OPBENCH_INCLUDE}/library")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/opbench" "${OPBENCH_INCLUDE}/library/opbench" SYMBOLIC)
target_include_directories(opbench_interface PUBLIC "$<BUILD_INTERFACE:${OPBENCH_INCLUDE}/library>")
target_link_libraries(opbench_interface PUBLIC opbench_ops_base PRIVATE $<BUILD_INTERFACE:opbench_internal>)

# What operator libraries link.
add_library(opbench_library STATIC opbench/builder.cc opbench/definition.cc opbench/export.cc
  opbench/gathered.cc opbench/library.cc opbench/options.cc)
add_library(opbench::library ALIAS opbench_library)
target_link_libraries(opbench_library
  PUBLIC opbench_interface opbench_ops_core opbench_kernel_flags
  PRIVATE $<BUILD_INTERFACE:opbench_internal>)
opbench_batch(opbench_library opbench/export.cc)
include(package/add_library.cmake)

set(library_subject
  calls/ceilings.cc calls/cores.cc calls/estimates.cc calls/gpu_executor.cc calls/host_executor.cc
  calls/job_runner.cc calls/probed_calls.cc calls/session.cc calls/speed_limit.cc calls/verification.cc
  catalog/dimensions.cc catalog/expand.cc catalog/matching.cc catalog/membership.cc gpu/gpu.cc
  gpu/throttle.cc load/abi_case.cc load/library.cc load/shared_object.cc operands/drift.cc
  operands/eviction.cc operands/inputs.cc operands/output_check.cc operands/patterns.cc
  operands/changed_inputs.cc operands/scan.cc operands/whole_output.cc
  operands/workspace.cc subject.cc worker/caller.cc worker/messages.cc worker/process.cc worker/serve.cc
  worker/traps.cc worker/worker.cc)
set(program_subject caller.cc fresh.cc listing.cc process.cc report.cc stepped.cc subject.cc
  traps.cc)
if(OPBENCH_ZYDIS STREQUAL AUTO AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(zydis 4 CONFIG QUIET)
elseif(OPBENCH_ZYDIS AND NOT OPBENCH_ZYDIS STREQUAL AUTO)
  find_package(zydis 4 CONFIG REQUIRED)
endif()
set(decoder code/no_references.cc)
if(zydis_FOUND)
  set(decoder code/references.cc)
endif()
list(TRANSFORM library_subject PREPEND subjects/library/)
list(TRANSFORM program_subject PREPEND subjects/program/)
set(python_subject artifact.cc build.cc cases.cc process.cc script.cc subject.cc)
list(TRANSFORM python_subject PREPEND subjects/python/)
set(other_commits
  cmake_build.cc cmake_recipe.cc environment.cc provenance.cc python_overlay.cc recipe.cc shell.cc
  submodules.cc worktree.cc)
list(TRANSFORM other_commits PREPEND commits/)
add_library(opbench_harness STATIC
  cli/accept.cc cli/bisect.cc cli/capture.cc cli/check.cc cli/compare.cc cli/completion.cc cli/doctor.cc cli/eval.cc
  cli/explain.cc cli/export.cc cli/help.cc cli/man.cc
  cli/history.cc cli/import.cc cli/init.cc cli/list.cc cli/merge.cc cli/mute.cc cli/options.cc cli/output.cc
  cli/progress.cc cli/prune.cc cli/query.cc cli/rename.cc cli/report.cc
  cli/run.cc cli/runs.cc cli/site.cc cli/sweep.cc
  cli/targets.cc cli/terminal.cc cli/tune.cc cli/verify.cc bisect/search.cc cases/group.cc
  cases/quantities.cc cases/selection.cc cases/shards.cc cases/suite.cc cases/toml_file.cc
  code/binary.cc code/difference.cc code/elf.cc code/lines.cc code/pieces.cc ${decoder}
  explain/explain.cc explain/frames.cc explain/profiler.cc explain/python_frames.cc explain/stored_pairs.cc
  measure/counting.cc measure/forecast.cc measure/lanes.cc measure/shared_evidence.cc
  measure/observed_build.cc measure/rivals.cc measure/schedule.cc measure/sweep.cc
  inputs/replay.cc inputs/sorter.cc inputs/tracker.cc inputs/version.cc inputs/watch.cc
  pairing/disturbance.cc pairing/engine.cc pairing/local_arm.cc pairing/window.cc
  plan/archive.cc plan/baselines.cc plan/comparison.cc plan/lineage.cc plan/lost.cc plan/plan.cc plan/side.cc
  plan/rivals.cc plan/side_of_commit.cc plan/versions.cc
  probe/callgrind.cc probe/probe.cc process/census.cc process/child.cc process/copies.cc process/cpus.cc process/descendants.cc
  process/loader.cc process/memory_file.cc process/mirror.cc process/subprocess.cc process/temporary_folder.cc
  process/watcher.cc
  project/build.cc project/cmake_project.cc project/cmake_targets.cc project/discover.cc project/own_files.cc project/project.cc
  regions/alternation.cc regions/audit.cc regions/forced_case.cc regions/place.cc regions/survey.cc regions/tracer.cc
  run/attempt.cc run/commits.cc run/compare.cc run/locked_database.cc run/recorder.cc run/run.cc
  run/runner.cc run/sweep.cc run/unchanged.cc
  system/checkout.cc system/cmake_cache.cc system/git.cc
  system/interrupt.cc system/machine.cc system/tools.cc system/yardstick.cc
  subjects/apart.cc subjects/artifact.cc subjects/executable.cc subjects/kind.cc subjects/live.cc
  subjects/named.cc subjects/subject.cc subjects/command/arm.cc subjects/command/subject.cc
  subjects/catch2/arm.cc subjects/catch2/subject.cc subjects/catch2/test_case.cc
  ${library_subject} ${program_subject} ${python_subject} ${other_commits})
# These loops must reach the machine's peak in any build.
set_source_files_properties(subjects/library/calls/ceilings.cc PROPERTIES
  COMPILE_OPTIONS "-O2;-ffp-contract=fast" SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(subjects/library/operands/scan.cc PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)
opbench_embed(opbench_harness package/completion.bash package/completion.fish package/completion.zsh
  subjects/library/gpu/hold.ptx)
target_compile_options(opbench_harness PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
target_include_directories(opbench_harness SYSTEM PRIVATE "${CEREAL_INCLUDE_DIR}" "${LIBELF_INCLUDE_DIR}")
target_link_libraries(opbench_harness
  PUBLIC opbench_interface opbench_results Boost::program_options
  PRIVATE "${LIBDW_LIBRARY}" "${LIBELF_LIBRARY}" tomlplusplus::tomlplusplus Threads::Threads ${CMAKE_DL_LIBS}
    $<$<BOOL:${zydis_FOUND}>:Zydis::Zydis>)
opbench_batch(opbench_harness)

# These run inside measured processes, where no sanitizer's runtime can follow them.
add_library(opbench_audit MODULE process/audit.cc)
add_library(opbench_redirect MODULE process/redirect.cc)
add_library(opbench_catch2 MODULE subjects/catch2/preload.cc)
add_executable(opbench_peak subjects/command/peak.cc)
target_compile_options(opbench_catch2 PRIVATE -ftls-model=initial-exec)
foreach(name audit redirect catch2 peak)
  target_link_libraries(opbench_${name} PRIVATE opbench_internal ${CMAKE_DL_LIBS})
  target_compile_options(opbench_${name} PRIVATE
    -fno-exceptions -fno-sanitize=all -fvisibility=hidden -U_GLIBCXX_ASSERTIONS)
  target_link_options(opbench_${name} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  set_target_properties(opbench_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opbench"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opbench")
  add_dependencies(opbench_harness opbench_${name})
endforeach()

# These are preloaded into processes that are counted, profiled or audited, which may have another
# C++ runtime.
add_library(opbench_probe MODULE
  probe/preload/heap.cc probe/preload/intervals.cc probe/preload/counters.cc
  probe/preload/python_stack.cc probe/preload/sampling.cc)
target_compile_options(opbench_probe PRIVATE -fno-builtin)
add_library(opbench_regions MODULE regions/preload/diversion.cc regions/preload/gomp.cc
  regions/preload/kmp.cc regions/preload/sites.cc regions/preload/timer.cc regions/preload/visit.cc)
foreach(name probe regions)
  target_link_libraries(opbench_${name} PRIVATE opbench_internal ${CMAKE_DL_LIBS})
  target_compile_options(opbench_${name} PRIVATE
    -O2 -fno-sanitize=all -ftls-model=initial-exec -fvisibility=hidden)
  # Unused parts of the C++ runtime would ask for a newer C library.
  target_link_options(opbench_${name} PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:-z,now,--gc-sections
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${name}/preload/exports.map")
  set_target_properties(opbench_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opbench")
  add_dependencies(opbench_harness opbench_${name})
endforeach()

# What Google Benchmark programs link. It is a source, so that it fits their version of that library.
add_library(opbench_benchmark_main INTERFACE)
add_library(opbench::benchmark_main ALIAS opbench_benchmark_main)
target_sources(opbench_benchmark_main INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/package/benchmark_main.cc>"
  $<INSTALL_INTERFACE:share/opbench/benchmark_main.cc>)
target_compile_options(opbench_benchmark_main INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-falign-functions=64;-falign-loops=64>")
target_link_libraries(opbench_benchmark_main INTERFACE benchmark::benchmark)

# The program supplies this package to the interpreters that it starts.
foreach(module __init__ arrays asv_suite axes capture database declarations onnx_capture onnx_model outputs
    packages probing pytest_suite results script_suite server spawned suite team timing torch_capture torch_model)
  configure_file(python/opbench/${module}.py "${PROJECT_BINARY_DIR}/share/opbench/python/opbench/${module}.py" COPYONLY)
  install(FILES python/opbench/${module}.py DESTINATION share/opbench/python/opbench)
endforeach()

add_executable(opbench cli/main.cc)
add_executable(opbench::opbench ALIAS opbench)
target_link_libraries(opbench PRIVATE opbench_harness)
target_compile_options(opbench PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(opbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
include(package/install.cmake)

# Only Clang links it; see ci/fuzz.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cc fuzz/properties.cc)
target_link_libraries(fuzzer PRIVATE opbench_harness)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

if(BUILD_TESTING)
  foreach(version 1 2)
    opbench_add_library(fixture_${version} testing/versions.cc)
    opbench_add_library(shaped_${version} testing/shaped.cc)
    opbench_add_library(edited_${version} testing/edited.cc)
    opbench_add_library(counted_${version} testing/counted_library.cc)
    opbench_add_library(unsteady_${version} testing/unsteady_library.cc)
    opbench_add_library(wrong_${version} testing/wrong_kernels.cc)
    add_library(helper_${version} SHARED testing/helper.cc)
    add_executable(counted_program_${version} testing/counted_program.cc)
    target_link_libraries(counted_program_${version} PRIVATE benchmark::benchmark)
    add_executable(moved_${version} testing/moved_program.cc)
    target_link_libraries(moved_${version} PRIVATE benchmark::benchmark_main)
    opbench_add_library(renamed_${version} testing/renamed_library.cc)
    add_executable(renamed_program_${version} testing/renamed_program.cc)
    target_link_libraries(renamed_program_${version} PRIVATE benchmark::benchmark_main)
    foreach(name fixture shaped edited counted unsteady wrong helper counted_program moved renamed
        renamed_program)
      target_compile_definitions(${name}_${version} PRIVATE FIXTURE_VERSION=${version})
      target_link_libraries(${name}_${version} PRIVATE opbench_internal)
      set_target_properties(${name}_${version} PROPERTIES OPBENCH_NAME ${name})
    endforeach()
    set_target_properties(helper_${version} PROPERTIES
      OUTPUT_NAME helper LIBRARY_OUTPUT_DIRECTORY helper_${version})
  endforeach()
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  foreach(target plain_1 plain_2 relinked_1 relinked_2)
    string(REGEX MATCH [12] version ${target})
    add_executable(${target} testing/benchmarks.cc)
    target_compile_definitions(${target} PRIVATE FIXTURE_VERSION=${version})
    target_link_libraries(${target} PRIVATE helper_1 opbench_internal OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
    if(target MATCHES plain)
      target_compile_definitions(${target} PRIVATE FIXTURE_HAS_MAIN)
      target_link_libraries(${target} PRIVATE benchmark::benchmark)
    else()
      target_link_libraries(${target} PRIVATE opbench::benchmark_main)
    endif()
    # It finds its helper beside itself, by an RPATH, which outranks LD_LIBRARY_PATH.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
    target_compile_options(${target} PRIVATE -O1)
  endforeach()
  set_target_properties(plain_2 relinked_2 shaped_1 edited_1 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set_target_properties(counted_1 counted_program_1 moved_1 unsteady_1 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set_target_properties(renamed_1 renamed_program_1 wrong_1 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set_target_properties(counted_2 PROPERTIES COMPILE_FLAGS -fno-tree-vectorize)
  opbench_add_library(regions testing/regions.cc)
  target_compile_definitions(regions PRIVATE FIXTURE_IS_LIBRARY)
  target_compile_options(regions PRIVATE -g)
  target_link_libraries(regions PRIVATE opbench_internal OpenMP::OpenMP_CXX)
  find_package(Catch2 REQUIRED)
  add_library(catch2_main OBJECT testing/catch2_main.cc)
  target_compile_definitions(catch2_main PUBLIC CATCH_CONFIG_ENABLE_BENCHMARKING)
  target_compile_options(catch2_main PRIVATE -O0)
  target_link_libraries(catch2_main PUBLIC Catch2::Catch2 $<TARGET_NAME_IF_EXISTS:Catch2::Catch2WithMain>)
  foreach(version 1 2)
    add_executable(catch2_${version} testing/catch2_program.cc)
    target_compile_definitions(catch2_${version} PRIVATE FIXTURE_VERSION=${version})
    target_compile_options(catch2_${version} PRIVATE -O1 -g)
    target_link_libraries(catch2_${version} PRIVATE catch2_main opbench_internal)
  endforeach()
  set_target_properties(catch2_main catch2_1 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_library(thread_cache MODULE testing/thread_cache.cc)
  target_link_libraries(thread_cache PRIVATE opbench_internal)
  add_library(full_disk MODULE testing/full_disk.cc)
  target_link_libraries(full_disk PRIVATE opbench_internal)
  opbench_add_library(faulty testing/faulty.cc)
  target_link_libraries(faulty PRIVATE opbench_internal)
  opbench_add_library(opener testing/opener.cc)
  target_link_libraries(opener PRIVATE opbench_internal ${CMAKE_DL_LIBS})
  opbench_add_library(linked testing/linked.cc)
  target_link_libraries(linked PRIVATE helper_1 opbench_internal)
  set_target_properties(linked PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
  # This one finds its helper in the build tree, wherever it is copied to.
  opbench_add_library(pinned testing/linked.cc)
  target_link_libraries(pinned PRIVATE helper_2 opbench_internal)

  opbench_add_tests(harness_tests LABEL unit
    SOURCES cases/shards_test.cc cases/suite_test.cc cli/progress_test.cc fuzz/properties.cc
      fuzz/properties_test.cc code/binary_test.cc measure/forecast_test.cc measure/lanes_test.cc
      measure/schedule_test.cc measure/shared_evidence_test.cc
      opbench/exact_test.cc probe/callgrind_test.cc
      process/cpus_test.cc subjects/library/catalog/dimensions_test.cc
      subjects/library/catalog/expand_test.cc subjects/library/operands/inputs_test.cc
      subjects/library/catalog/membership_test.cc subjects/library/load/library_test.cc
      subjects/library/operands/workspace_test.cc subjects/program/listing_test.cc subjects/program/report_test.cc
      subjects/python/cases_test.cc explain/python_frames_test.cc
      system/machine_test.cc pairing/engine_test.cc pairing/traits_test.cc
    LIBRARIES opbench_harness
    NEEDS fixture_1 fixture_2)
  opbench_add_tests(model_tests LABEL model PARALLEL *
    SOURCES run/branch_model_test.cc run/gate_model_test.cc testing/scripted_project.cc
    LIBRARIES opbench_harness)
  opbench_add_tests(program_tests LABEL end-to-end PARALLEL */EveryInstructionSet.*:*Programs.*
    SOURCES bisect/search_test.cc cli/accept_test.cc cli/check_test.cc cli/compare_test.cc cli/completion_test.cc
      cli/doctor_test.cc cli/eval_test.cc cli/history_test.cc cli/import_test.cc cli/main_test.cc
      cli/merge_test.cc cli/prune_test.cc cli/query_test.cc cli/released_test.cc cli/report_test.cc
      cli/run_test.cc cli/site_test.cc cli/sweep_test.cc cli/tune_test.cc cli/verify_test.cc opbench/builder_test.cc
      commits/recipe_test.cc explain/explain_test.cc measure/counting_test.cc package/package_test.cc
      inputs/tracker_test.cc plan/archive_test.cc plan/baselines_test.cc run/recorder_test.cc run/unchanged_test.cc
      subjects/library/worker/process_test.cc subjects/program/subject_test.cc
      subjects/python/subject_test.cc subjects/subject_test.cc plan/comparison_test.cc
      subjects/catch2/subject_test.cc subjects/command/subject_test.cc subjects/python/suites_test.cc
      subjects/library/calls/verification_test.cc subjects/python/outputs_test.cc
      plan/lineage_test.cc project/project_test.cc regions/audit_test.cc
      commits/cmake_build_test.cc commits/environment_test.cc commits/provenance_test.cc
      commits/submodules_test.cc commits/worktree_test.cc project/discover_test.cc
    LIBRARIES opbench_harness
    NEEDS opbench example catch2_1 catch2_2 fixture_1 fixture_2 faulty full_disk helper_2 linked opener pinned
      plain_1 plain_2 relinked_1 relinked_2 shaped_1 shaped_2 edited_1 edited_2
      counted_1 counted_2 counted_program_1 counted_program_2 moved_1 moved_2 unsteady_1 unsteady_2
      regions renamed_1 renamed_2 renamed_program_1 renamed_program_2 thread_cache wrong_1 wrong_2)
  target_compile_definitions(program_tests PRIVATE OPBENCH_CMAKE="${CMAKE_COMMAND}"
    OPBENCH_HAS_ZYDIS=$<BOOL:${zydis_FOUND}> OPBENCH_TUNING=$<BOOL:${OPBENCH_TUNING}> OPBENCH_CXX="${CMAKE_CXX_COMPILER}" OPBENCH_LAUNCHER="${CMAKE_CXX_COMPILER_LAUNCHER}")

  # The tests need NumPy, which the system's package gives to the system's interpreter.
  find_program(OPBENCH_PYTHON python3 HINTS /usr/bin REQUIRED)
  target_compile_definitions(program_tests PRIVATE OPBENCH_PYTHON="${OPBENCH_PYTHON}")
  add_test(NAME Python.Package WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/python"
    COMMAND "${OPBENCH_PYTHON}" -B -m unittest discover --pattern *_test.py)

  add_test(NAME Site.Browser COMMAND "${OPBENCH_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/cli/site_browser_test.py")
  set_tests_properties(Site.Browser PROPERTIES SKIP_RETURN_CODE 77)
  add_test(NAME Rehearsal.FiveNights COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/five-nights")
  add_test(NAME Rehearsal.Kills COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/kills" 10)
  add_test(NAME Rehearsal.GitHubHistory COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/github-history")
  add_test(NAME Rehearsal.GitHubComment COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/github-comment")
  add_test(NAME Rehearsal.GpuCheck COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/gpu-check")
  add_test(NAME Rehearsal.Action COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/action")
  add_test(NAME Rehearsal.Capture COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/capture")
  add_test(NAME Rehearsal.Tutorial COMMAND "${PROJECT_SOURCE_DIR}/ci/testing/tutorial")
  set_tests_properties(Rehearsal.Action Rehearsal.FiveNights Rehearsal.GitHubHistory Rehearsal.GpuCheck
    Rehearsal.Capture Rehearsal.GitHubComment Rehearsal.Kills Rehearsal.Tutorial Site.Browser PROPERTIES
    ENVIRONMENT OPBENCH=$<TARGET_FILE:opbench> LABELS end-to-end TIMEOUT 900 RUN_SERIAL ON)

  if(OPBENCH_HAS_CUDA)
    add_library(fake_cuda SHARED testing/fake_driver.cc)
    target_link_libraries(fake_cuda PRIVATE opbench_internal)
    target_include_directories(fake_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY fake_driver)
    foreach(reasons Event Throttle Unknown)
      add_library(fake_nvml_${reasons} SHARED testing/fake_nvml.cc)
      target_link_libraries(fake_nvml_${reasons} PRIVATE opbench_internal)
      target_compile_definitions(fake_nvml_${reasons} PRIVATE NVML_REASONS=nvmlDeviceGetCurrentClocks${reasons}Reasons)
      set_target_properties(fake_nvml_${reasons} PROPERTIES
        OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY fake_nvml/${reasons})
      add_dependencies(program_tests fake_nvml_${reasons})
    endforeach()
    foreach(version 1 2)
      opbench_add_library(fake_kernels_${version} testing/fake_kernels.cc)
      target_compile_definitions(fake_kernels_${version} PRIVATE FIXTURE_VERSION=${version})
      target_link_libraries(fake_kernels_${version} PRIVATE opbench_internal)
      set_target_properties(fake_kernels_${version} PROPERTIES OPBENCH_NAME fake_kernels)
    endforeach()
    target_sources(program_tests PRIVATE subjects/library/gpu/gpu_test.cc)
    target_compile_definitions(program_tests PRIVATE OPBENCH_NVCC="${CMAKE_CUDA_COMPILER}")
    add_dependencies(program_tests emulated fake_cuda fake_kernels_1 fake_kernels_2)
    add_test(NAME Ptx.hold COMMAND "${CMAKE_CUDA_COMPILER}" --cubin
      "${CMAKE_CURRENT_SOURCE_DIR}/subjects/library/gpu/hold.ptx" -o hold.cubin)
  endif()
endif()
