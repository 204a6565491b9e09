#pragma once

#include <string>

namespace opbench::ops::cuda {

// Words an error of the CUDA runtime, given its number and the runtime's own text for it.
inline std::string describe_error(int error, const char* text) {
  std::string message = std::string("CUDA error: ") + text;
  switch (error) {
    case 98:   // cudaErrorInvalidDeviceFunction
    case 209:  // cudaErrorNoKernelImageForDevice
    case 221:  // cudaErrorJitCompilerNotFound
    case 222:  // cudaErrorUnsupportedPtxVersion
    case 223:  // cudaErrorJitCompilationDisabled
      return message +
             "; the kernels were not compiled for this GPU, so build them with "
             "-DCMAKE_CUDA_ARCHITECTURES set to its compute capability, such as 86 for 8.6";
    default:
      return message;
  }
}

}  // namespace opbench::ops::cuda
