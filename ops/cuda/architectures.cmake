# opbench_cuda_architectures(RESULT SUPPORTED CARDS)
#
# Chooses a value for CMAKE_CUDA_ARCHITECTURES. SUPPORTED lists the architectures that nvcc has, and
# CARDS those of this machine's GPUs. The result is empty if nvcc can serve none of the cards.
function(opbench_cuda_architectures result supported cards)
  # The kernels take __grid_constant__ parameters, which came with compute capability 7.0.
  list(FILTER supported INCLUDE REGEX "^([7-9].|...)$")
  list(SORT supported COMPARE NATURAL)
  set(chosen "")
  if(cards)
    # A card that nvcc does not know runs the PTX of the nearest older one.
    foreach(card IN LISTS cards)
      set(nearest "")
      foreach(architecture IN LISTS supported)
        if(architecture LESS_EQUAL card)
          set(nearest ${architecture})
        endif()
      endforeach()
      list(APPEND chosen ${nearest})
    endforeach()
    list(REMOVE_DUPLICATES chosen)
  else()
    # Machine code serves the later cards of its major version. The oldest PTX serves every other
    # card, and the newest serves future ones better.
    list(FILTER supported INCLUDE REGEX "^(70|75|80|90|100|120)$")
    list(POP_FRONT supported oldest)
    list(POP_BACK supported newest)
    list(TRANSFORM supported APPEND -real)
    set(chosen ${oldest} ${supported} ${newest})
  endif()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
