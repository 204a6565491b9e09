#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "opbench/abi.h"
#include "opbench/call.h"
#include "opbench/definition.h"
#include "opbench/ops/cpu/loop.h"

namespace opbench {

struct ElementwiseOptions {
  Domain range = {};  // Inputs are drawn from here.
};

struct KernelOptions {
  int inputs = 1;
  int outputs = 1;
  // The kernel asks Call::parallel(), so it is timed in all three modes and its choice is judged.
  bool parallel = false;
  Domain range = {};  // Inputs are drawn from here.
};

// The operators of one library. Registering a name again adds dtypes to it.
class Library {
 public:
  // A function of one, two or three scalars. opbench supplies the vector loop, the three modes and
  // the tuner. The 16-bit floats reach it as float.
  template <ops::Element... T, class Function>
  void elementwise(const std::string& name, Function function,
                   const ElementwiseOptions& options = {}) {
    const auto state = std::make_shared<const Function>(std::move(function));
    (add_elementwise(name, ops::dtype_of<T>(), kernel_for<Function, ops::NativeOf<T>>(options),
                     state),
     ...);
  }

  // A whole kernel: a function of `const Call<T>&`.
  template <ops::Element... T, class Function>
  void kernel(const std::string& name, const KernelOptions& options, Function function) {
    (add_kernel(name, ops::dtype_of<T>(), options, prepare_kernel<T>(function)), ...);
  }

  void add(Definition definition);

  const std::vector<Definition>& definitions() const { return definitions_; }

 private:
  using Prepare = decltype(Definition::prepare);

  template <class Function, class T>
  static constexpr std::size_t arity() {
    if constexpr (std::is_invocable_v<const Function&, T>) {
      return 1;
    } else if constexpr (std::is_invocable_v<const Function&, T, T>) {
      return 2;
    } else {
      static_assert(std::is_invocable_v<const Function&, T, T, T>,
                    "an elementwise function takes one, two or three scalars");
      return 3;
    }
  }

  template <class Function, class T>
  static ops::Kernel kernel_for(const ElementwiseOptions& options) {
    return {.loops = ops::loops_of<Function, T, arity<Function, T>()>(),
            .compute = ops::dtype_of<T>(),
            .inputs = arity<Function, T>(),
            .outputs = 1,
            .domains = {options.range, options.range, options.range}};
  }

  template <class T, class Function>
  static Prepare prepare_kernel(const Function& function) {
    return [function](const Case& request, const ops::Engine& engine) {
      return Prepared{[body = function,
                       call = Call<T>(request, engine.team())](std::int64_t iterations) mutable {
        for (std::int64_t i = 0; i < iterations; ++i) {
          body(std::as_const(call));
          // Keeps the compiler from folding the repetitions into one.
          asm volatile("" ::: "memory");
        }
        return call.threads_used();
      }};
    };
  }

  void add_elementwise(const std::string& name, DType dtype, const ops::Kernel& kernel,
                       const std::shared_ptr<const void>& state);
  void add_kernel(const std::string& name, DType dtype, const KernelOptions& options,
                  const Prepare& prepare);

  std::vector<Definition> definitions_;
};

struct BuildInfo {
  const char* name;
  const char* compiler;
  const char* flags;
};

// The C interface over the operators that `define` registers. One library per shared object.
const opbench_library* export_library(void (*define)(Library&), const BuildInfo& build);

}  // namespace opbench

// Written by opbench_add_library().
#if __has_include(<opbench_build_info.h>)
#include <opbench_build_info.h>
#endif

#ifdef __clang__
#define OPBENCH_COMPILER __VERSION__
#else
#define OPBENCH_COMPILER "GCC " __VERSION__
#endif

// Opens the function that registers a library's operators.
#define OPBENCH_LIBRARY(library)                                                          \
  static void opbench_define(::opbench::Library&);                                        \
  const opbench_library* opbench_library_v1() {                                           \
    return ::opbench::export_library(                                                     \
        opbench_define, {OPBENCH_LIBRARY_NAME, OPBENCH_COMPILER, OPBENCH_LIBRARY_FLAGS}); \
  }                                                                                       \
  static void opbench_define(::opbench::Library&(library))
