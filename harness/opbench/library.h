#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "opbench/abi.h"
#include "opbench/builder.h"
#include "opbench/call.h"
#include "opbench/definition.h"
#include "opbench/ops/cpu/loop.h"
#include "opbench/options.h"

namespace opbench {

// A Library holds operators. Registering a name again adds dtypes or a device to that operator.
class Library {
 public:
  // Registers a function of one, two or three scalars. opbench supplies the vector loop, the three
  // modes and the tuner. The 16-bit floats reach the function as float.
  template <ops::Element... T, class Function>
  void elementwise(const std::string& name, Function function,
                   const ElementwiseOptions& options = {}) {
#ifdef __CUDACC__
    static_assert(sizeof(Function) == 0,
                  "nvcc cannot build the CPU's vector loops; register this in a .cc file");
#endif
    const auto state = std::make_shared<const Function>(std::move(function));
    (add_elementwise(name, ops::dtype_of<T>(), kernel_for<Function, ops::NativeOf<T>>(options),
                     state, options.reference),
     ...);
  }

  // Registers a whole kernel, which is a function of `const Call<T>&`.
  template <ops::Element... T, class Function>
  void kernel(const std::string& name, const KernelOptions& options, Function function) {
    const auto nothing = [](const auto& /*call*/) { return nullptr; };
    kernel<T...>(
        name, options, nothing,
        [function](const auto& call, std::nullptr_t /*state*/) mutable { function(call); });
  }

  // Registers a kernel with state, such as a table. `set_up(call)` makes the state once for each
  // case, untimed. It may read only the constant inputs. Then `function(call, state)` is timed.
  template <ops::Element... T, class SetUp, class Function>
  void kernel(const std::string& name, const KernelOptions& options, SetUp set_up,
              Function function) {
    (add_uniform(name, ops::dtype_of<T>(), options,
                 prepare_kernel<Call<T>>(set_up, function, options.pool)),
     ...);
  }

  // Starts to declare a kernel with named dimensions, and a dtype and shape for each operand.
  KernelBuilder kernel(const std::string& name) { return {*this, unfinished_.emplace_back(name)}; }

  void add(Definition definition);

  // Throws std::invalid_argument if a kernel has been declared but not registered.
  const std::vector<Definition>& definitions() const;

 private:
  friend class KernelBuilder;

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
            .domains = {options.range, options.range, options.range},
            .scalar_loop = ops::scalar_loop_of<Function, T, arity<Function, T>()>()};
  }

  void add_elementwise(const std::string& name, DType dtype, const ops::Kernel& kernel,
                       const std::shared_ptr<const void>& state, const Reference& reference);
  void add_uniform(const std::string& name, DType dtype, const KernelOptions& options,
                   const Prepare& prepare);
  void add_kernel(Definition definition, const KernelOptions& options);

  std::vector<Definition> definitions_;
  std::vector<std::string> unfinished_;
};

struct BuildInfo {
  const char* name;
  const char* compiler;
  const char* flags;
};

// Returns the C interface to the operators that `define` registers. A shared object has only one.
const opbench_library* export_library(void (*define)(Library&), const BuildInfo& build);

}  // namespace opbench

// opbench_add_library() writes this header.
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
