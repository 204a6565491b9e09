#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "opbench/attribute.h"
#include "opbench/exact.h"
#include "opbench/layout.h"
#include "opbench/ops/cuda/stream.h"
#include "opbench/ops/engine.h"

// A Definition describes an operator that `elementwise` and `kernel` in library.h cannot express.
namespace opbench {

// These are the extents of a case's dimensions, by name.
class Sizes {
 public:
  Sizes() = default;
  // Throws std::invalid_argument unless the shape has an extent for each dimension.
  Sizes(const std::vector<Dimension>& dimensions, const Shape& shape);

  // Throws std::out_of_range for a name that is no dimension.
  std::int64_t operator[](std::string_view name) const {
    for (const auto& [known, extent] : extents_) {
      if (known == name) return extent;
    }
    reject(name);
  }

 private:
  [[noreturn]] void reject(std::string_view name) const;

  std::vector<std::pair<std::string, std::int64_t>> extents_;
};

// Throw this for a case that makes sense but cannot run here. std::invalid_argument from a layout
// tells the user to change the case; any other exception fails it.
class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A Case is what the harness asks of an operator.
struct Case {
  Pass pass = Pass::kForward;
  DType dtype = DType::kFloat32;
  Shape shape;
  Request request = Request::kWrite;
  ops::Mode mode = ops::Mode::kAuto;
  int threads = 0;
  Attributes attributes;  // Every attribute of the operator is here, in the operator's order.
  // The operands are empty until the layout is known.
  std::vector<ops::ConstView> inputs;
  std::vector<ops::Output> outputs;
  ops::Policy policy;
  // On a GPU the operands are device memory, except in a reference, and work goes on the stream.
  Device device = Device::kCpu;
  ops::cuda::Stream stream = nullptr;
  std::string backend = "native";
  std::vector<Storage> storages = {Storage::kDense};  // The last repeats for any further inputs.
  // Each input has a pattern, and each output has a room. The view of a sparse operand has the
  // whole shape, but holds only the stored values.
  std::vector<ops::Pattern> patterns = {};
  std::vector<ops::Room> rooms = {};
  Sizes sizes = {};
  std::vector<Strides> strides = {};  // Each input has them. They are row-major in a reference.

  // Each throws std::invalid_argument if the attribute is of another type.
  ops::Scalar scalar(std::string_view name) const;
  std::int64_t integer(std::string_view name) const;
  const std::string& text(std::string_view name) const;

  // Returns the position of an element among an input's values, or -1 if it is not stored.
  std::int64_t place_of(std::size_t operand, std::int64_t index) const {
    return patterns.empty() ? index : find_stored(patterns[operand], inputs[operand].shape, index);
  }

  Exact input(std::size_t operand, std::int64_t index) const {
    const std::int64_t place = place_of(operand, index);
    return place < 0 ? 0 : load(inputs[operand].dtype, inputs[operand].data, place);
  }
};

// This is a case that is ready to be timed.
struct Prepared {
  // Makes `iterations` calls, and returns the number of threads that each used.
  std::function<int(std::int64_t iterations)> run;
  std::function<ops::Tuner::Estimate()> estimate = {};
  std::string route = "dense";
};

struct Definition {
  std::string name;
  std::vector<std::string> aliases = {};
  std::vector<DType> forward_dtypes = {};
  std::vector<DType> backward_dtypes = {};
  std::vector<Request> requests = {Request::kWrite};
  bool parallel = false;
  bool takes_any_input =
      false;                   // `verify` also tries special values, and those outside the ranges.
  Attributes attributes = {};  // These hold the default values.

  std::function<Layout(const Case&)> layout = {};
  // The engine has the case's mode and threads, and the library's tuner.
  std::function<Prepared(const Case&, const ops::Engine&)> prepare = {};
  // A reference is optional. It returns what one call of the case leaves at an index of an output.
  using Reference = std::function<Expected(std::size_t output, std::int64_t index)>;
  std::function<Reference(const Case&)> reference = {};

  std::vector<Device> devices = {Device::kCpu};
  std::vector<Storage> storages = {Storage::kDense};
  std::vector<std::string> backends = {"native"};

  std::vector<Dimension> dimensions = {};  // If there are any, a case's shape holds their extents.
  // It follows Case::strides. Otherwise each call first copies the inputs that are not row-major.
  bool takes_strides = false;
  bool has_pool = false;       // Its threads are not OpenMP's.
  bool has_own_loops = false;  // It takes no part in the engine's choice of an instruction set.
};

// Gives every output the case's request. Under `inplace`, the first output that can be an input
// becomes it and the others are written; if none can, the case is skipped.
Layout with_request(Layout layout, Request request);

Prepared prepare_plan(ops::Plan plan, const ops::Engine& engine);

}  // namespace opbench
