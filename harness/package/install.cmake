# What find_package(opbench) needs. Every path in it is relative, so that the prefix may move.
include(CMakePackageConfigHelpers)

set(targets opbench opbench_benchmark_main opbench_interface opbench_kernel_flags opbench_library opbench_ops_base opbench_ops_core)
if(OPBENCH_CATALOG)
  list(APPEND targets opbench_ops)
endif()
foreach(target IN LISTS targets)
  string(REGEX REPLACE "^opbench_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()
install(TARGETS ${targets} EXPORT opbench RUNTIME DESTINATION bin ARCHIVE DESTINATION lib/opbench)
install(TARGETS opbench_audit opbench_catch2 opbench_peak opbench_probe opbench_redirect opbench_regions
  LIBRARY DESTINATION lib/opbench RUNTIME DESTINATION lib/opbench)
install(FILES package/benchmark_main.cc DESTINATION share/opbench)

# These are the headers that users include. Each brings along those that it includes.
set(waiting abi.h library.h ops/convert.h ops/cuda/ops.h ops/graph/graph.h ops/ops.h ops/sparse/ops.h)
set(headers "")
while(waiting)
  list(POP_FRONT waiting header)
  if(NOT header IN_LIST headers)
    list(APPEND headers ${header})
    string(REGEX REPLACE "^opbench/ops/" "../ops/" file opbench/${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES "${file}" DESTINATION include/opbench/${folder})
    file(STRINGS "${file}" included REGEX "^#include .opbench/")
    list(TRANSFORM included REPLACE "^#include .opbench/([^\">]*).*" "\\1")
    list(APPEND waiting ${included})
  endif()
endwhile()

set(version_file "${CMAKE_CURRENT_BINARY_DIR}/opbench-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion)
install(EXPORT opbench NAMESPACE opbench:: FILE opbench-targets.cmake DESTINATION lib/cmake/opbench)
install(FILES "${version_file}" package/add_library.cmake package/exports.map package/opbench-config.cmake
  "${PROJECT_SOURCE_DIR}/ops/cuda/cxx20.cmake" DESTINATION lib/cmake/opbench)

# Apart, so that only those who ask for it need the toolkit.
if(OPBENCH_HAS_CUDA)
  set_target_properties(opbench_ops_cuda PROPERTIES EXPORT_NAME ops_cuda)
  install(TARGETS opbench_ops_cuda EXPORT opbench_cuda ARCHIVE DESTINATION lib/opbench)
  install(EXPORT opbench_cuda NAMESPACE opbench:: FILE opbench-cuda-targets.cmake DESTINATION lib/cmake/opbench)
endif()

install(FILES package/completion.bash DESTINATION share/bash-completion/completions RENAME opbench)
install(FILES package/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _opbench)
install(FILES package/completion.fish DESTINATION share/fish/vendor_completions.d RENAME opbench.fish)

# The program writes its man page from its options.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET opbench POST_BUILD VERBATIM COMMAND opbench man > opbench.1)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/opbench.1" DESTINATION share/man/man1)
endif()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/opbench)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/opbench)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Benchmark and regression gate for tensor operators")
  set(CPACK_PACKAGE_DESCRIPTION "It times operators against their archived baselines, stores the timings
in SQLite, and flags slowdowns and wrong OpenMP decisions.")
  set(CPACK_PACKAGE_CONTACT "The opbench developers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # oneDNN is loaded at run time, where no tool sees the dependency.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, libdnnl-dev, valgrind")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, git")
  include(CPack)
endif()
