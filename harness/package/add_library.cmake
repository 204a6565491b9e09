# Kernels often have flags of their own: on a source file, or on a target that the library links.
# This collects them, once the whole project has been read. Each set follows " | ".
function(opbench_collect_flags name)
  set(waiting ${name})
  set(seen "")
  set(sets "")
  while(waiting)
    list(POP_FRONT waiting target)
    if(NOT TARGET "${target}" OR target IN_LIST seen OR target MATCHES "^opbench::")
      continue()
    endif()
    list(APPEND seen ${target})
    foreach(property IMPORTED TYPE LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES SOURCE_DIR COMPILE_FLAGS)
      get_property(its_${property} TARGET ${target} PROPERTY ${property})
    endforeach()
    list(APPEND waiting ${its_LINK_LIBRARIES} ${its_INTERFACE_LINK_LIBRARIES})
    if(its_IMPORTED OR its_TYPE STREQUAL INTERFACE_LIBRARY)
      continue()
    endif()
    if(NOT target STREQUAL name OR its_COMPILE_FLAGS)
      set(options "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,EXCLUDE,^-W>")
      list(APPEND sets "${target}: ${its_COMPILE_FLAGS} $<JOIN:${options}, >")
    endif()
    foreach(source IN LISTS its_SOURCES)
      if(source MATCHES "^\\$<TARGET_OBJECTS:(.*)>$")
        list(APPEND waiting ${CMAKE_MATCH_1})
      elseif(NOT source MATCHES "\\$<")
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${its_SOURCE_DIR}" NORMALIZE)
        get_property(flags SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_FLAGS)
        get_property(options SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS)
        if(flags OR options)
          cmake_path(GET source FILENAME file)
          list(JOIN options " " options)
          list(APPEND sets "${file}: ${flags} ${options}")
        endif()
      endif()
    endforeach()
  endwhile()
  list(TRANSFORM sets PREPEND " | ")
  list(TRANSFORM sets REPLACE ":  " ": ")
  list(JOIN sets "" text)
  set_property(TARGET ${name} PROPERTY OPBENCH_OTHER_FLAGS "${text}")
endfunction()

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
  set(others "$<GENEX_EVAL:$<TARGET_PROPERTY:${name},OPBENCH_OTHER_FLAGS>>")
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL opbench_collect_flags ${name})")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.opbench")
  set(label "$<TARGET_PROPERTY:${name},OPBENCH_NAME>")
  set_target_properties(${name} PROPERTIES OPBENCH_NAME ${name})
  file(GENERATE OUTPUT "${generated}/$<COMPILE_LANGUAGE>/opbench_build_info.h"
    CONTENT "#define OPBENCH_LIBRARY_NAME \"${label}\"
#define OPBENCH_LIBRARY_FLAGS R\"flags(${flags}${others})flags\"\n" TARGET ${name})
  target_include_directories(${name} PRIVATE "${generated}/CXX")
endfunction()
