#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "opbench/call.h"
#include "opbench/options.h"

namespace opbench {

class Library;

// An extent of an operand is a dimension's name, a number, or a function of the dimensions.
struct Extent {
  Extent(const char* dimension) : Extent(std::string(dimension)) {}
  Extent(const std::string& dimension)
      : of([dimension](const Sizes& sizes) { return sizes[dimension]; }), name(dimension) {}
  Extent(std::integral auto fixed)
      : of([fixed](const Sizes& /*sizes*/) { return static_cast<std::int64_t>(fixed); }) {}
  Extent(std::invocable<const Sizes&> auto function) : of(std::move(function)) {}

  std::function<std::int64_t(const Sizes&)> of;
  std::string name;
};

// These say how far a float may be from the reference, beyond what a Sum allows.
struct Tolerance {
  double max_ulp = 4;
  double max_error = 0;  // This absolute error passes too, for integers as well.
};

// This declares a kernel whose operands have their own dtypes and shapes. run() comes last.
class KernelBuilder {
 public:
  KernelBuilder(Library& library, std::string name) : library_(library), name_(std::move(name)) {}

  // A case's shape holds the extents of these dimensions, in this order.
  KernelBuilder& dims(std::initializer_list<Dimension> dimensions) {
    dimensions_.insert(dimensions_.end(), dimensions);
    return *this;
  }

  // The first input's dtype is the case's.
  template <ops::Element T>
  KernelBuilder& input(const auto&... extents) {
    inputs_.push_back({ops::dtype_of<T>(), {Extent(extents)...}});
    options_.ranges.emplace_back();
    return *this;
  }

  // The input that was declared last is drawn from this range.
  KernelBuilder& range(double low, double high);
  // The set-up may read the input that was declared last, to pack it. All others change between
  // calls.
  KernelBuilder& constant();

  // By default the kernel must take any size.
  KernelBuilder& takes(std::function<bool(const Sizes&)> rule) {
    return set(takes_, std::move(rule));
  }

  template <ops::Element T>
  KernelBuilder& output(const auto&... extents) {
    outputs_.push_back({ops::dtype_of<T>(), {Extent(extents)...}});
    return *this;
  }

  // These state what one call does. By default the bytes count every operand once.
  KernelBuilder& flops(std::function<double(const Sizes&)> count) {
    return set(flops_, std::move(count));
  }
  KernelBuilder& bytes(std::function<std::int64_t(const Sizes&)> count) {
    return set(bytes_, std::move(count));
  }

  KernelBuilder& reference(std::function<Answer(const Element&)> value, Tolerance tolerance = {}) {
    return set(options_.reference, {std::move(value), tolerance.max_ulp, tolerance.max_error});
  }

  // These mean what the members of KernelOptions do.
  KernelBuilder& parallel() { return set(options_.parallel, true); }
  KernelBuilder& pool() { return set(options_.pool, true); }
  KernelBuilder& strided() { return set(options_.strided, true); }
  KernelBuilder& tolerance(double share) { return set(options_.tolerance, share); }
  KernelBuilder& device(Device device) { return set(options_.device, device); }

  // Registers the kernel, which is a function of `const Args&`.
  template <class Function>
  void run(Function function) {
    run([](const Args& /*args*/) { return nullptr; },
        [function](const Args& args, std::nullptr_t /*state*/) mutable { function(args); });
  }

  // `set_up(args)` makes a state once for each case, untimed. Then `function(args, state)` is
  // timed.
  template <class SetUp, class Function>
  void run(SetUp set_up, Function function) {
    finish(prepare_kernel<Args>(set_up, function, options_.pool));
  }

 private:
  struct Declared {
    DType dtype;
    std::vector<Extent> extents;
  };

  template <class T>
  KernelBuilder& set(T& member, T value) {
    member = std::move(value);
    return *this;
  }

  void require(bool condition, const std::string& rule) const;
  void check() const;
  Layout layout_of(const Sizes& sizes) const;
  void finish(const decltype(Definition::prepare)& prepare);

  Library& library_;
  std::string name_;
  std::vector<Dimension> dimensions_;
  std::vector<Declared> inputs_;
  std::vector<Declared> outputs_;
  std::function<double(const Sizes&)> flops_;
  std::function<std::int64_t(const Sizes&)> bytes_;
  std::function<bool(const Sizes&)> takes_;
  KernelOptions options_;
};

}  // namespace opbench
