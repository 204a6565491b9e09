# Settles OPBENCH_ONEDNN, and adds the library's side of it to opbench_ops.
string(TOUPPER "${OPBENCH_ONEDNN}" wanted)
set(threading "")
if(wanted)
  find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl_config.h)
  find_library(ONEDNN_LIBRARY dnnl)
  if(ONEDNN_INCLUDE_DIR AND ONEDNN_LIBRARY)
    file(STRINGS "${ONEDNN_INCLUDE_DIR}/oneapi/dnnl/dnnl_config.h" threading
      REGEX "define DNNL_CPU_THREADING_RUNTIME DNNL_RUNTIME_OMP")
  endif()
  if(NOT threading AND NOT wanted STREQUAL AUTO)
    message(FATAL_ERROR "OPBENCH_ONEDNN is on, but no oneDNN that uses OpenMP was found; "
      "install libdnnl-dev, or set CMAKE_PREFIX_PATH")
  endif()
endif()

if(NOT threading)
  target_sources(opbench_ops PRIVATE onednn/no_library.cc)
  return()
endif()

# It is loaded by its soname, which follows no one rule: Debian 13's is libdnnl.so.3.6.
execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${ONEDNN_LIBRARY}" OUTPUT_VARIABLE headers)
if(NOT headers MATCHES "SONAME +([^\n ]+)")
  message(FATAL_ERROR "${ONEDNN_LIBRARY} is no shared library with a soname; "
    "set CMAKE_PREFIX_PATH to another oneDNN, or OPBENCH_ONEDNN to OFF")
endif()
set(file ${CMAKE_MATCH_1})
cmake_path(GET ONEDNN_LIBRARY PARENT_PATH folder)
if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  set(file "${folder}/${file}")
endif()
target_sources(opbench_ops PRIVATE onednn/library.cc)
set_source_files_properties(onednn/library.cc PROPERTIES COMPILE_DEFINITIONS "OPBENCH_ONEDNN_FILE=\"${file}\"")
if(NOT ONEDNN_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set_source_files_properties(onednn/library.cc PROPERTIES COMPILE_OPTIONS "-isystem;${ONEDNN_INCLUDE_DIR}")
endif()
target_link_libraries(opbench_ops PUBLIC ${CMAKE_DL_LIBS})
