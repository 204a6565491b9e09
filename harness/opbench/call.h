#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opbench/definition.h"

// A user's kernel receives a Call or Args. Its outputs are dense and row-major. So are its inputs,
// unless it is registered as strided.
namespace opbench {

// This tells a kernel where and how to run, and notes what it decides.
class Context {
 public:
  Context(const Case& request, int team, bool has_pool = false)
      : strides_(request.strides),
        mode_(request.mode),
        team_(mode_ == ops::Mode::kNever ? 1 : team),
        stream_(request.stream),
        used_(has_pool ? team_ : 1) {}

  // Returns the number of elements from one index of an input's axis to the next.
  std::int64_t stride(std::size_t input, std::size_t axis) const {
    return strides_.at(input).at(axis);
  }

  // Returns the cudaStream_t on which a CUDA kernel queues its work. Its tensors are device memory.
  ops::cuda::Stream stream() const { return stream_; }

  // Returns whether to go parallel: true under always, false under never, and `choice` under auto.
  bool parallel(bool choice) const {
    const bool goes = mode_ == ops::Mode::kAuto ? choice : mode_ == ops::Mode::kAlways;
    used_ = goes ? team_ : 1;
    return goes;
  }

  // Returns the size of the team, which is also OpenMP's default during the call. Under never it
  // is one.
  int threads() const { return team_; }

  // Returns how many threads to use: the team under always, one under never, and under auto as many
  // of `choice` as the team has.
  int threads(std::int64_t choice) const {
    const auto chosen = static_cast<int>(std::clamp<std::int64_t>(choice, 1, team_));
    return used_ = mode_ == ops::Mode::kAuto ? chosen : mode_ == ops::Mode::kAlways ? team_ : 1;
  }

  int threads_used() const { return used_; }

 private:
  std::vector<Strides> strides_;
  ops::Mode mode_;
  int team_;
  ops::cuda::Stream stream_;
  mutable int used_;
};

// In a Call, every tensor has the case's shape and dtype.
template <class T>
class Call : public Context {
 public:
  Call(const Case& request, int team, bool has_pool = false)
      : Context(request, team, has_pool), shape_(request.shape) {
    for (const auto& input : request.inputs) inputs_.push_back(static_cast<const T*>(input.data));
    for (const auto& output : request.outputs) outputs_.push_back(static_cast<T*>(output.data));
  }

  const T* input(std::size_t index) const { return inputs_.at(index); }
  T* output(std::size_t index) const { return outputs_.at(index); }
  std::int64_t size() const { return shape_.elements(); }
  const Shape& shape() const { return shape_; }

 private:
  std::vector<const T*> inputs_;
  std::vector<T*> outputs_;
  Shape shape_;
};

// In Args, each tensor has the dtype and the shape that the kernel declares for it.
class Args : public Context {
 public:
  Args(const Case& request, int team, bool has_pool = false)
      : Context(request, team, has_pool),
        sizes_(request.sizes),
        inputs_(request.inputs),
        outputs_(request.outputs.begin(), request.outputs.end()) {}

  // These throw std::out_of_range unless the kernel declares such an operand or dimension.
  template <ops::Element T>
  const T* input(std::size_t index) const {
    return data_of<T>("input", inputs_, index);
  }

  template <ops::Element T>
  T* output(std::size_t index) const {
    return const_cast<T*>(data_of<T>("output", outputs_, index));
  }

  std::int64_t operator[](std::string_view dimension) const { return sizes_[dimension]; }

 private:
  using Views = std::vector<ops::ConstView>;

  template <class T>
  static const T* data_of(const char* role, const Views& views, std::size_t index) {
    constexpr DType kWanted = ops::dtype_of<T>();
    if (index >= views.size() || views[index].dtype != kWanted) reject(role, views, index, kWanted);
    return static_cast<const T*>(views[index].data);
  }

  [[noreturn]] static void reject(const char* role, const Views& views, std::size_t index,
                                  DType wanted);

  Sizes sizes_;
  Views inputs_;
  Views outputs_;
};

// A Ready is a kernel with its state. It never moves, so the state need not be movable, and may
// point to the call.
template <class Arguments, class SetUp, class Function>
struct Ready {
  Ready(const Case& request, int team, bool has_pool, SetUp make, Function timed)
      : call(request, team, has_pool), state(make(std::as_const(call))), body(std::move(timed)) {}

  Arguments call;
  std::invoke_result_t<SetUp&, const Arguments&> state;
  Function body;
};

// Returns what prepares a kernel, which takes a Call or Args, and then the result of `set_up`.
template <class Arguments, class SetUp, class Function>
decltype(Definition::prepare) prepare_kernel(const SetUp& set_up, const Function& function,
                                             bool has_pool) {
  return [=](const Case& request, const ops::Engine& engine) {
    return Prepared{
        [ready = std::make_shared<Ready<Arguments, SetUp, Function>>(
             request, engine.team(), has_pool, set_up, function)](std::int64_t iterations) {
          auto& kernel = *ready;
          for (std::int64_t i = 0; i < iterations; ++i) {
            kernel.body(std::as_const(kernel.call), kernel.state);
            // This keeps the compiler from folding the repetitions into one.
            asm volatile("" ::: "memory");
          }
          return kernel.call.threads_used();
        }};
  };
}

}  // namespace opbench
