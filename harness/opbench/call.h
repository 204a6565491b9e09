#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "opbench/definition.h"

namespace opbench {

// A user's kernel receives a Call. Every tensor has the case's shape, and is dense and row-major.
template <class T>
class Call {
 public:
  Call(const Case& request, int team)
      : shape_(request.shape), mode_(request.mode), team_(team), stream_(request.stream) {
    for (const auto& input : request.inputs) inputs_.push_back(static_cast<const T*>(input.data));
    for (const auto& output : request.outputs) outputs_.push_back(static_cast<T*>(output.data));
  }

  const T* input(std::size_t index) const { return inputs_.at(index); }
  T* output(std::size_t index) const { return outputs_.at(index); }
  std::int64_t size() const { return shape_.elements(); }
  const Shape& shape() const { return shape_; }

  // Returns the cudaStream_t on which a CUDA kernel queues its work. Its tensors are device memory.
  ops::cuda::Stream stream() const { return stream_; }

  // Returns whether to go parallel: true under always, false under never, and `choice` under auto.
  bool parallel(bool choice) const {
    went_parallel_ = mode_ == ops::Mode::kAuto ? choice : mode_ == ops::Mode::kAlways;
    return went_parallel_;
  }

  // Returns the size of the team, which is also OpenMP's default during the call.
  int threads() const { return team_; }
  int threads_used() const { return went_parallel_ ? team_ : 1; }

 private:
  std::vector<const T*> inputs_;
  std::vector<T*> outputs_;
  Shape shape_;
  ops::Mode mode_;
  int team_;
  ops::cuda::Stream stream_;
  mutable bool went_parallel_ = false;
};

}  // namespace opbench
