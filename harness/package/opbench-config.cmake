include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)

include("${CMAKE_CURRENT_LIST_DIR}/opbench-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_library.cmake")
