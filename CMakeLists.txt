cmake_minimum_required(VERSION 3.22)
project(opbench VERSION 0.1.0 LANGUAGES CXX)

option(OPBENCH_TUNING "Let auto mode choose its threads; if off, auto means always" ON)
option(OPBENCH_CATALOG "Build the built-in operators, which your own benchmarks do not need" ON)
option(OPBENCH_OPS_ONLY "Build only the operator library, which needs no other package" OFF)
option(OPBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(OPBENCH_UNITY "Compile sources that are not timed in batches, which is far faster" ON)
set(OPBENCH_CUDA AUTO CACHE STRING "Build the GPU kernels: ON, OFF, or AUTO, where there is nvcc")
set(OPBENCH_ONEDNN AUTO CACHE STRING "Build the oneDNN back end: ON, OFF, or AUTO, where it is found")
set(OPBENCH_ZYDIS AUTO CACHE STRING "Tell moved code from changed code: ON, OFF, or AUTO, where Zydis 4 is found")
set_property(CACHE OPBENCH_CUDA OPBENCH_ONEDNN OPBENCH_ZYDIS PROPERTY STRINGS AUTO ON OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ${OPBENCH_CATALOG})
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # In a parent project, the switch is about the parent's tests.
  set(BUILD_TESTING OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    # The loops vectorise only when optimised.
    add_compile_options(-O3)
  endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "opbench needs GCC 12 or later; set CXX=g++-12")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT OPBENCH_CATALOG)
  set(OPBENCH_CUDA OFF)
  set(only_on_request EXCLUDE_FROM_ALL)
endif()
include(ops/cuda/toolkit.cmake)

# Public headers are included as <opbench/...> here just as they are once installed.
set(OPBENCH_INCLUDE "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${OPBENCH_INCLUDE}/ops/opbench")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/ops" "${OPBENCH_INCLUDE}/ops/opbench/ops" SYMBOLIC)

# What the project's own targets share, and pass on to nobody.
add_library(opbench_internal INTERFACE)
target_include_directories(opbench_internal INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(opbench_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
  $<$<BOOL:${OPBENCH_WERROR}>:$<IF:$<COMPILE_LANGUAGE:CUDA>,-Werror=all-warnings,-Werror>>
  # GCC 12 warns falsely of these inside its own std::string and std::optional.
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict -Wno-maybe-uninitialized>
  # Functors join conditions with & and |, since a branch would keep their loops from vectorising.
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>)

if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_custom_target(unit_tests)
endif()

# opbench_add_tests(NAME LABEL label [PREFIX text] [PARALLEL pattern]
#                   SOURCES file... LIBRARIES target... [NEEDS target...])
#
# A test runs alone, since it may time real kernels, unless it matches the PARALLEL pattern.
function(opbench_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL;PREFIX;PARALLEL" "SOURCES;LIBRARIES;NEEDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} opbench_internal GTest::gmock_main GTest::gmock)
  # The tests' own code is not what is timed, and compiles far faster so.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release,Sanitize>:-O0>)
  opbench_batch(${name})
  target_compile_definitions(${name} PRIVATE
    OPBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OPBENCH_BINARY_DIR="${PROJECT_BINARY_DIR}")
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  if(arg_LABEL STREQUAL unit)
    add_dependencies(unit_tests ${name})
  endif()
  set(options DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  set(properties LABELS ${arg_LABEL} TIMEOUT 900)
  gtest_discover_tests(${name} ${options} TEST_PREFIX "${arg_PREFIX}" TEST_FILTER "*-${arg_PARALLEL}"
    PROPERTIES ${properties} RUN_SERIAL ON)
  if(arg_PARALLEL)
    gtest_discover_tests(${name} ${options} TEST_FILTER "${arg_PARALLEL}"
      PROPERTIES ${properties} ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()
endfunction()

# opbench_batch(TARGET [SOURCE...])
#
# Compiles the target's sources in batches, since reading the libraries' headers is most of the work.
# So no two of its files may have a private name in common. The sources that are given stay apart.
function(opbench_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OPBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 40)
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()

# opbench_embed(TARGET FILE...)
#
# Lets the target's sources include each file as a string literal, from FILE.inc without its folder.
function(opbench_embed target)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()

add_subdirectory(ops)
if(NOT OPBENCH_OPS_ONLY)
  add_subdirectory(results)
  add_subdirectory(harness)
  add_subdirectory(suites)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(ci/benchmarks)
  endif()
endif()
