# opbench_add_library(NAME SOURCE...)
#
# Builds libNAME.so, an operator library. NAME keys its baselines and history.
function(opbench_add_library name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE opbench::library)
  set_target_properties(${name} PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON CUDA_STANDARD 20)

  # Timing unoptimised code is rarely what a project without a build type means.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
    target_compile_options(${name} PRIVATE -O3)
  endif()

  # Two builds share a process, so each exports one symbol and brings its own C++ runtime. Otherwise
  # the second would silently run the first one's code.
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${exports}" LINKER:--gc-sections LINKER:-z,now
    -static-libstdc++ -static-libgcc)
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${exports}")

  # The name and flags reach the library as raw strings, so that quotes in them stay text.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  set(options "$<FILTER:$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>,EXCLUDE,^-W>")
  string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} $<JOIN:${options}, >" flags)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.opbench")
  set(label "$<TARGET_PROPERTY:${name},OPBENCH_NAME>")
  set_target_properties(${name} PROPERTIES OPBENCH_NAME ${name})
  file(GENERATE OUTPUT "${generated}/$<COMPILE_LANGUAGE>/opbench_build_info.h"
    CONTENT "#define OPBENCH_LIBRARY_NAME \"${label}\"
#define OPBENCH_LIBRARY_FLAGS R\"flags(${flags})flags\"\n")
  target_include_directories(${name} PRIVATE "${generated}/CXX")
endfunction()
