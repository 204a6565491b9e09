# Checks the choice of architectures. With HAS_CUDA, it also configures SOURCE under SCRATCH on
# machines that cannot use their toolkit.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")

function(expect_choice supported cards wanted)
  opbench_cuda_architectures(chosen "${supported}" "${cards}")
  if(NOT chosen STREQUAL wanted)
    message(SEND_ERROR "for the cards \"${cards}\", wanted \"${wanted}\" and found \"${chosen}\"")
  endif()
endfunction()

set(cuda_12 50 52 60 61 70 72 75 80 86 87 89 90)
set(cuda_13 75 80 86 87 88 89 90 100 110 103 120 121)
expect_choice("${cuda_12}" "" "70;75-real;80-real;90")
expect_choice("${cuda_13}" "" "75;80-real;90-real;100-real;120")
expect_choice("${cuda_13}" "86;86;90" "86;90")
expect_choice("${cuda_12}" "120" "90")
expect_choice("${cuda_12}" "70" "70")
expect_choice("${cuda_12}" "61" "")
expect_choice("${cuda_13}" "70" "")
expect_choice("${cuda_13}" "61;80" "80")

if(NOT HAS_CUDA)
  return()
endif()

file(REMOVE_RECURSE "${SCRATCH}")
file(WRITE "${SCRATCH}/bin/nvidia-smi" "#!/bin/sh\necho 6.1\n")
file(CHMOD "${SCRATCH}/bin/nvidia-smi" PERMISSIONS OWNER_READ OWNER_EXECUTE)
set(ENV{PATH} "${SCRATCH}/bin:$ENV{PATH}")
unset(ENV{CUDAARCHS})

function(expect_configuration wanted_status wanted_text)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${SCRATCH}/build" -G "${GENERATOR}"
      "-DCUDAToolkit_ROOT=${TOOLKIT}" -DOPBENCH_OPS_ONLY=ON -DBUILD_TESTING=OFF ${ARGN}
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")
  if(NOT status EQUAL wanted_status OR NOT said MATCHES "${wanted_text}")
    message(SEND_ERROR "with ${ARGN}, the status was ${status}: ${said}")
  endif()
endfunction()

expect_configuration(0 "for the CPU alone, since .* compute capability 6.1" -DOPBENCH_CUDA=AUTO)
expect_configuration(1 "is on, but .* compute capability 6.1" -DOPBENCH_CUDA=ON)
expect_configuration(0 "for the CPU alone, since nvcc refuses /bin/false"
  -DOPBENCH_CUDA=AUTO -DCMAKE_CUDA_HOST_COMPILER=/bin/false)
