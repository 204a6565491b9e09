#include "opbench/ops/cuda/blas.h"

#include <dlfcn.h>

#include <memory>
#include <stdexcept>

#if __has_include(<cublas_v2.h>)

#include <cublas_v2.h>

// Looks up a function of the loaded library, with the type that its header gives it.
#define OPBENCH_CUBLAS(name) symbol<decltype(name)>(#name)

namespace opbench::ops::cuda::blas {
namespace {

struct Loaded {
  void* handle =
      dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL);
  std::string problem =
      handle == nullptr ? std::string("cuBLAS cannot be loaded: ") + dlerror() : "";
};

const Loaded& loaded() {
  static const Loaded library;
  return library;
}

template <class Function>
Function* symbol(const char* name) {
  if (loaded().handle == nullptr) throw std::runtime_error(loaded().problem);
  void* address = dlsym(loaded().handle, name);
  if (address == nullptr) throw std::runtime_error(std::string("cuBLAS lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS error: ") +
                           OPBENCH_CUBLAS(cublasGetStatusString)(status));
}

cublasOperation_t operation_of(const Gemm::Factor& factor) {
  return factor.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

}  // namespace

const std::string& absence() { return loaded().problem; }

std::function<void()> bind(const Gemm& gemm, Stream stream) {
  cublasHandle_t created = nullptr;
  check(OPBENCH_CUBLAS(cublasCreate_v2)(&created));
  const std::shared_ptr<cublasContext> handle(created, OPBENCH_CUBLAS(cublasDestroy_v2));
  check(OPBENCH_CUBLAS(cublasSetStream_v2)(created, stream));
  // Otherwise the parts of a sum may be added in the 16 bits of the result.
  check(
      OPBENCH_CUBLAS(cublasSetMathMode)(created, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  const cudaDataType type = gemm.dtype == DType::kFloat16    ? CUDA_R_16F
                            : gemm.dtype == DType::kBFloat16 ? CUDA_R_16BF
                                                             : CUDA_R_32F;
  return [handle, type, g = gemm, multiply = OPBENCH_CUBLAS(cublasGemmEx_64)] {
    const float alpha = 1;
    check(multiply(handle.get(), operation_of(g.a), operation_of(g.b), g.m, g.n, g.k, &alpha,
                   g.a.data, type, g.a.leading, g.b.data, type, g.b.leading, &g.beta, g.c, type,
                   g.m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  };
}

}  // namespace opbench::ops::cuda::blas

#else

namespace opbench::ops::cuda::blas {

const std::string& absence() {
  static const std::string reason =
      "this build has no cuBLAS; install its headers, and build again";
  return reason;
}

std::function<void()> bind(const Gemm& /*gemm*/, Stream /*stream*/) {
  throw std::runtime_error(absence());
}

}  // namespace opbench::ops::cuda::blas

#endif
