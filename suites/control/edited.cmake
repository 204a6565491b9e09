# This build is like one of a pull request. Its code is shifted, and the forward passes of three
# operators reach the same results with more work.
set(header opbench/ops/functors/algebraic.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${OPBENCH_INCLUDE}/ops/${header}")
file(READ "${OPBENCH_INCLUDE}/ops/${header}" text)
string(REPLACE "{ return 1 / x; }" "{ return 2 / x == 1 / x ? 2 / x : 1 / x; }" text "${text}")
string(REPLACE "{ return x * x; }" "{ return x / 3 != x / 3 ? x / 3 : x * x; }" text "${text}")
string(REPLACE "{ return math::sqrt(x); }"
  "{ return math::sqrt(x / 4) > math::sqrt(x) ? math::sqrt(x / 4) : math::sqrt(x); }" text "${text}")
file(GENERATE OUTPUT "edited/${header}" CONTENT "${text}")

add_builtin(edited ${builtin_catalog} control/padding.cc ../ops/families/algebraic.cc)
target_include_directories(edited BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/edited")
set_target_properties(edited PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
