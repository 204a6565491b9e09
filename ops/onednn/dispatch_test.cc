#include "opbench/ops/onednn/dispatch.h"

#include <omp.h>

#include <cmath>

#include <gmock/gmock.h>

#include "opbench/ops/convert.h"
#include "opbench/ops/onednn/library.h"
#include "opbench/ops/ops.h"

namespace opbench::ops::onednn {
namespace {

struct Outcome {
  std::string_view route;
  int threads = 0;
  std::vector<float> values = {};  // These are every tensor's values after the call.
};

// If `twin` is given, the first output is the input with that index.
Outcome apply(const Engine& engine, const char* name, Pass pass, const Shape& shape,
              const std::vector<Scalar>& scalars = {}, DType dtype = DType::kFloat32,
              int twin = -1) {
  const Operator& op = find_operator(name);
  const Kernel& kernel = op.kernel(pass, dtype);
  std::vector<Tensor> tensors;
  std::vector<ConstView> inputs;
  std::vector<Output> outputs;
  for (std::size_t k = 0; k < kernel.inputs + kernel.outputs; ++k) {
    Tensor& tensor = tensors.emplace_back(dtype, shape);
    with_dtype(dtype, [&]<class T>() {
      for (auto x = static_cast<double>(k); T & value : tensor.values<T>())
        value = convert<T>(x += 0.013);
    });
    k < kernel.inputs ? inputs.push_back(tensor) : outputs.push_back(tensor);
  }
  if (twin >= 0) outputs[0] = {tensors[static_cast<std::size_t>(twin)], Request::kInplace};
  Plan ready = plan(engine, op, {pass, inputs, outputs, scalars});
  ready.run();
  Outcome outcome{ready.route(), ready.threads()};
  with_dtype(dtype, [&]<class T>() {
    for (const Tensor& tensor : tensors) {
      for (const T value : tensor.values<T>()) outcome.values.push_back(convert<float>(value));
    }
  });
  return outcome;
}

TEST(OneDnnEligibility, FollowsTheOperatorTheDtypeTheAxesAndTheRequest) {
  const auto takes = [](const char* op, DType dtype, const Shape& shape, Pass pass = Pass::kForward,
                        Request request = Request::kWrite) {
    const View tensor{nullptr, dtype, shape};
    const ConstView input = tensor;
    const Output output(tensor, request);
    return ineligibility(find_operator(op), {pass, {&input, 1}, {&output, 1}}).empty();
  };
  EXPECT_TRUE(takes("add", DType::kBFloat16, {1, 2, 3, 0}, Pass::kBackward));
  EXPECT_FALSE(takes("add", DType::kFloat32, {1, 2, 3, 4, 5}));
  EXPECT_FALSE(takes("add", DType::kFloat32, {}));
  EXPECT_FALSE(takes("add", DType::kFloat16, {8}));
  EXPECT_FALSE(takes("add", DType::kFloat32, {8}, Pass::kForward, Request::kAdd));
  EXPECT_FALSE(takes("sub", DType::kFloat32, {8}));
  EXPECT_TRUE(takes("pow_mul_scalar", DType::kFloat32, {1, 2, 3, 4, 5, 6}));
  EXPECT_FALSE(takes("power_scalar", DType::kFloat32, {1, 2, 3, 4, 5, 6, 7}));
  EXPECT_FALSE(takes("power_scalar", DType::kFloat32, {0}));
  EXPECT_FALSE(takes("power_scalar", DType::kBFloat16, {8}));
  EXPECT_FALSE(takes("power_scalar", DType::kFloat32, {8}, Pass::kBackward));
}

TEST(Denormals, APrimitiveThatFlushesThemIsFoundOut) {
  struct Adder : Primitive {
    explicit Adder(bool flush) : flushes(flush) {}

    std::function<void()> bind(const void* a, const void* b, void* out) const override {
      return [=, this] {
        for (std::int64_t i = 0; i < kProbeElements; ++i) {
          const float sum = convert<float>(static_cast<const BFloat16*>(a)[i]) +
                            convert<float>(static_cast<const BFloat16*>(b)[i]);
          static_cast<BFloat16*>(out)[i] =
              convert<BFloat16>(flushes && !std::isnormal(sum) ? 0.0F : sum);
        }
      };
    }

    bool flushes;
  };
  EXPECT_TRUE(keeps_denormals(Adder(false), Signature::Kind::kAdd));
  EXPECT_FALSE(keeps_denormals(Adder(true), Signature::Kind::kAdd));
}

class OneDnn : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_built()) GTEST_SKIP() << absence();
    ASSERT_EQ(absence(), "");
  }

  const Engine native{{.mode = Mode::kNever}};
  const Engine engine{{.mode = Mode::kNever, .backend = Backend::kOneDnn, .onednn = true}};
};

TEST_F(OneDnn, EqualsNativeInEveryMode) {
  const int default_threads = omp_get_max_threads();
  for (const Mode mode : {Mode::kNever, Mode::kAlways}) {
    const Engine theirs =
        engine.with({.mode = mode, .threads = 3, .backend = Backend::kOneDnn, .onednn = true});
    const auto expect_equal = [&](const char* op, Pass pass, const std::vector<Scalar>& scalars,
                                  int twin) {
      for (const Shape& shape : {Shape{1}, Shape{3, 5, 7, 41}}) {
        const Outcome found = apply(theirs, op, pass, shape, scalars, DType::kFloat32, twin);
        EXPECT_EQ(found.route, "onednn");
        EXPECT_EQ(found.threads, mode == Mode::kNever ? 1 : 3);
        EXPECT_THAT(found.values,
                    testing::Pointwise(
                        testing::FloatEq(),
                        apply(native, op, pass, shape, scalars, DType::kFloat32, twin).values))
            << op;
      }
    };
    for (const int twin : {-1, 0}) {
      expect_equal("add", Pass::kForward, {}, twin + 1);
      expect_equal("add", Pass::kBackward, {}, twin);
      for (const double p : {2.0, 0.5, -1.0, 1.0 / 3}) {
        expect_equal("power_scalar", Pass::kForward, {p}, twin);
        expect_equal("pow_mul_scalar", Pass::kForward, {p, 1e-7}, twin);
      }
    }
  }
  EXPECT_EQ(omp_get_max_threads(), default_threads);
}

TEST_F(OneDnn, WhatItCannotTakeIsNative) {
  EXPECT_EQ(apply(engine, "add", Pass::kForward, {9}, {}, DType::kFloat64).route, "dense");
  EXPECT_EQ(
      apply(engine.with({.backend = Backend::kOneDnn, .onednn = false}), "add", Pass::kForward, {9})
          .route,
      "dense");
  EXPECT_EQ(apply(engine, "add", Pass::kForward, {0}).route, "onednn");
  // The values must agree whether or not this processor has the primitive.
  EXPECT_EQ(apply(engine, "add", Pass::kForward, {99}, {}, DType::kBFloat16).values,
            apply(native, "add", Pass::kForward, {99}, {}, DType::kBFloat16).values);
}

TEST_F(OneDnn, PrimitivesAreCachedBySignature) {
  apply(engine, "power_scalar", Pass::kForward, {64}, {2});
  apply(engine.with(engine.settings()), "power_scalar", Pass::kForward, {8, 8}, {2});
  EXPECT_EQ(cached_primitives(engine), 1U);
  apply(engine, "power_scalar", Pass::kForward, {64}, {3});
  EXPECT_EQ(cached_primitives(engine), 2U);
}

TEST_F(OneDnn, AutoRacesOnceAndLeavesTheTensorsAlone) {
  const Engine automatic =
      engine.with({.mode = Mode::kNever, .backend = Backend::kAuto, .onednn = true});
  const Outcome first = apply(automatic, "add", Pass::kForward, {1000}, {}, DType::kFloat32, 0);
  EXPECT_EQ(first.values,
            apply(native, "add", Pass::kForward, {1000}, {}, DType::kFloat32, 0).values);
  EXPECT_EQ(apply(automatic, "add", Pass::kForward, {900}).route, first.route);
}

}  // namespace
}  // namespace opbench::ops::onednn
