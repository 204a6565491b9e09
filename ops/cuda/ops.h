#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "opbench/ops/cuda/stream.h"
#include "opbench/ops/ops.h"

// These functions run the catalog on a GPU. Views point into the current device's memory, and work
// is only queued on the stream. A call that breaks a rule throws Error, as on the CPU. A CUDA error
// throws std::runtime_error.
namespace opbench::ops::cuda {

enum class Alignment {
  kAligned,  // Every tensor starts and ends on a 16-byte boundary.
  kShifted,  // All start equally far from a boundary. Their ends move element by element.
  kMixed,    // Their offsets differ, so vectors are shifted into place in registers.
};

inline constexpr std::array<std::string_view, 3> kAlignmentNames{"aligned", "shifted", "mixed"};

// Looks at the inputs, and at the outputs that are written.
Alignment alignment_of(const Call& call);

using Launches = std::vector<std::function<void()>>;

// A plan is a checked call that can be queued any number of times. The stream must outlive the
// plan, and the tensors must outlive its work.
class Plan {
 public:
  Plan(Launches launches, Alignment alignment)
      : launches_(std::move(launches)), alignment_(alignment) {}

  void run() const {
    for (const auto& launch : launches_) launch();
  }

  Alignment alignment() const { return alignment_; }
  std::size_t launches() const { return launches_.size(); }

 private:
  Launches launches_;
  Alignment alignment_;
};

Plan plan(Stream stream, const Operator& op, const Call& call);

void forward(Stream stream, std::string_view op, const std::vector<ConstView>& inputs,
             const std::vector<Output>& outputs, const std::vector<Scalar>& scalars = {});

void backward(Stream stream, std::string_view op, const std::vector<ConstView>& inputs,
              const std::vector<Output>& gradients, const std::vector<Scalar>& scalars = {});

}  // namespace opbench::ops::cuda
