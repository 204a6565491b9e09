# Compiles SOURCE with NVCC, and checks that each of its kernels moves 16 bytes at a time and keeps
# its vectors in registers.
execute_process(COMMAND "${NVCC}" -std=c++20 --expt-relaxed-constexpr -w --ptx "-I${INCLUDE}" "${SOURCE}" -o -
  OUTPUT_VARIABLE ptx COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[][;]" "" ptx "${ptx}")
string(REPLACE ".entry " ";" kernels "${ptx}")
list(POP_FRONT kernels)
if(NOT kernels)
  message(FATAL_ERROR "there are no kernels")
endif()
foreach(kernel IN LISTS kernels)
  if(NOT kernel MATCHES "ld\\.global\\.v4\\.b32" OR NOT kernel MATCHES "st\\.global\\.v4\\.b32"
      OR kernel MATCHES "(ld|st)\\.local")
    string(REGEX MATCH "^[^(]*" name "${kernel}")
    message(FATAL_ERROR "${name} has no 16-byte load and store, or uses local memory")
  endif()
endforeach()
