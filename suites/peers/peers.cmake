# The libraries that ci/peers compares with: those that are found, and only on request.
add_custom_target(peers)
add_library(peer_parts OBJECT EXCLUDE_FROM_ALL peers/peer.cc)
target_link_libraries(peer_parts PRIVATE opbench::library opbench_internal)

function(add_peer name)
  opbench_add_library(peer_${name} peers/${name}.cc)
  target_link_libraries(peer_${name} PRIVATE peer_parts builtin_parts opbench::ops opbench_internal ${ARGN})
  set_target_properties(peer_${name} PROPERTIES
    EXCLUDE_FROM_ALL ON OPBENCH_NAME ${name} OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY peers)
  # Each gets the instructions that our loops choose at run time.
  target_compile_options(peer_${name} PRIVATE -march=native)
  add_dependencies(peers peer_${name})
endfunction()

add_peer(libm)
add_peer(memory)

find_package(Eigen3 QUIET NO_MODULE)
if(Eigen3_FOUND)
  add_peer(eigen Eigen3::Eigen)
  # GCC 12 warns of its own AVX-512 intrinsics.
  target_compile_options(peer_eigen PRIVATE -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

if(ONEDNN_LIBRARY AND ONEDNN_INCLUDE_DIR)
  add_peer(onednn "${ONEDNN_LIBRARY}")
  target_include_directories(peer_onednn SYSTEM PRIVATE "${ONEDNN_INCLUDE_DIR}")
endif()

set(OPBENCH_TORCH "" CACHE PATH "A folder with libtorch's include and lib, for ci/peers")
if(OPBENCH_TORCH)
  foreach(name pytorch axes)
    add_peer(${name} "${OPBENCH_TORCH}/lib/libtorch_cpu.so" "${OPBENCH_TORCH}/lib/libc10.so")
    # Its folder has runtimes of its own, which ci/peers picks from.
    set_target_properties(peer_${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${OPBENCH_TORCH}/lib")
    target_include_directories(peer_${name} SYSTEM PRIVATE "${OPBENCH_TORCH}/include")
  endforeach()
endif()
