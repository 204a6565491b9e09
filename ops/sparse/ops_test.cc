#include "opbench/ops/sparse/ops.h"

#include <cmath>
#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "opbench/ops/convert.h"

namespace opbench::ops::sparse {
namespace {

constexpr Storage kD = Storage::kDense;
constexpr Storage kR = Storage::kRowSparse;
constexpr Storage kC = Storage::kCsr;

struct Use {
  const char* op;
  std::vector<Storage> inputs;
  Pass pass = Pass::kForward;
  std::vector<Scalar> scalars = {};
};

std::vector<Use> every_route() {
  std::vector<Use> uses{{"add_n", {kR}},
                        {"add_n", {kR, kR}},
                        {"add_n", {kR, kR, kR, kR}},
                        {"add_n", {kC, kD, kR}},
                        {"mul", {kR, kR, kR}, Pass::kBackward},
                        {"mul", {kC, kD, kR}, Pass::kBackward}};
  for (const Storage a : {kD, kR, kC}) {
    for (const Storage b : {kD, kR, kC}) {
      for (const char* op : {"add", "sub", "mul", "div"}) uses.push_back({op, {a, b}});
    }
    for (const char* op : {"negative", "tanh", "cos"}) uses.push_back({op, {a}});
    for (const char* op : {"add", "sub"}) uses.push_back({op, {a}, Pass::kBackward});
    for (const char* op : {"mul_scalar", "div_scalar", "sub_scalar", "power_scalar"})
      uses.push_back({op, {a}, Pass::kForward, {2.0}});
  }
  return uses;
}

// Returns whether the k-th input has the entry with this number.
using Picks = std::function<bool(std::size_t k, std::int64_t entry)>;

std::vector<double> elements_of(const StoredTensor& tensor) {
  const StoredTensor dense = tensor.to(kD);
  std::vector<double> elements;
  with_dtype(dense.dtype(), [&]<class T>() {
    for (const T value : dense.values<T>())
      elements.push_back(std::isnan(convert<double>(value)) ? 1e99 : convert<double>(value));
  });
  return elements;
}

class SparseOps : public testing::Test {
 protected:
  StoredTensor draw(DType dtype, const Shape& shape, Storage storage, std::size_t k,
                    const Picks& picks) {
    Tensor dense(dtype, shape);
    const std::int64_t width = entry_width(storage, shape);
    with_dtype(dtype, [&]<class T>() {
      T* values = dense.values<T>().data();
      for (std::int64_t entry = 0; entry < most_entries(storage, shape); ++entry) {
        if (storage != kD && !picks(k, entry)) continue;
        std::generate_n(values + entry * width, width,
                        [&] { return convert<T>(1 + static_cast<double>(random() % 999) / 17); });
      }
    });
    return StoredTensor(std::move(dense)).to(storage);
  }

  void expect_dense_results(const Engine& engine, const Use& use, DType dtype, const Shape& shape,
                            const Picks& picks, Request request) {
    SCOPED_TRACE(std::string(use.op) + " " + std::string(name_of(dtype)) + " " + to_string(shape) +
                 " " + testing::PrintToString(use.inputs));
    const bool is_forward = use.pass == Pass::kForward;
    const DType result =
        is_forward ? result_dtype(find_operator(use.op), dtype, use.scalars) : dtype;
    std::deque<StoredTensor> tensors;
    std::array<Inputs, 2> inputs;
    std::array<std::vector<Target>, 2> outputs;
    for (std::size_t k = 0; k < use.inputs.size(); ++k) {
      inputs[0].emplace_back(tensors.emplace_back(draw(dtype, shape, use.inputs[k], k, picks)));
      inputs[1].emplace_back(tensors.emplace_back(tensors.back().to(kD)));
    }
    for (std::size_t k = 0; k < (is_forward ? 1 : 2); ++k) {
      outputs[0].emplace_back(
          tensors.emplace_back(draw(result, shape, use.inputs[0], k + 1, picks)), request);
      outputs[1].emplace_back(tensors.emplace_back(tensors.back().to(kD)), request);
    }
    for (std::size_t side = 0; side < 2; ++side)
      (is_forward ? forward : backward)(engine, use.op, inputs[side], outputs[side], use.scalars);
    for (std::size_t k = 0; k < outputs[0].size(); ++k) {
      const StoredTensor& found = outputs[0][k].tensor;
      EXPECT_NO_THROW(check_pattern(found.pattern(), shape));
      EXPECT_TRUE(elements_of(found) == elements_of(outputs[1][k].tensor));
      if (request != Request::kWrite) continue;
      EXPECT_EQ(
          found.storage(),
          infer_storage(find_operator(use.op), use.pass, use.inputs, dtype, use.scalars).output);
    }
  }

  std::minstd_rand random{7};
  const Picks some = [this](std::size_t /*k*/, std::int64_t /*entry*/) {
    return random() % 3 == 0;
  };
  const Engine serial{{.mode = Mode::kNever}};
  const Engine parallel{{.mode = Mode::kAlways, .threads = 3}};
};

TEST_F(SparseOps, EveryRouteEqualsTheDenseResult) {
  const std::vector<Picks> patterns{some,
                                    [](std::size_t /*k*/, std::int64_t /*entry*/) { return false; },
                                    [](std::size_t k, std::int64_t /*entry*/) { return k == 0; },
                                    [](std::size_t k, std::int64_t entry) {
                                      return entry % 3 == static_cast<std::int64_t>(k);
                                    },  // These are disjoint.
                                    [](std::size_t /*k*/, std::int64_t entry) {
                                      return entry % 50 < 2;
                                    }};  // These are equal, with empty rows.
  const std::array<Shape, 6> shapes{{{0, 4}, {4, 0}, {1, 1}, {70, 1}, {23, 7}, {4, 150}}};
  for (const Use& use : every_route()) {
    for (const Shape& shape : shapes) {
      for (const Picks& picks : patterns)
        expect_dense_results(serial, use, kDTypes[random() % kDTypes.size()], shape, picks,
                             Request::kWrite);
    }
    expect_dense_results(serial, use, DType::kFloat32, {23, 7}, some, Request::kAdd);
    expect_dense_results(serial, use, DType::kInt8, {23, 7}, some, Request::kNull);
  }
}

TEST_F(SparseOps, ThreadsShareLongPatternsAndWideRowsWithoutChangingThem) {
  for (const Use& use : every_route()) {
    if (use.inputs == std::vector(use.inputs.size(), kD)) continue;
    for (const Shape& shape : {Shape{14000, 1}, Shape{5, 2900}})
      expect_dense_results(parallel, use, kDTypes[random() % kDTypes.size()], shape, some,
                           Request::kWrite);
  }
}

// The rows are first too empty to be worth marking, and then full enough, with entries to share.
TEST_F(SparseOps, ADifferenceOfCsrMatricesIsRightAtEveryDensity) {
  for (const unsigned one_in : {90U, 10U, 1U}) {
    const Picks picks = [&](std::size_t /*k*/, std::int64_t /*entry*/) {
      return random() % one_in == 0;
    };
    for (const Engine* engine : {&serial, &parallel}) {
      for (const DType dtype : {DType::kInt8, DType::kFloat16, DType::kFloat32, DType::kInt64})
        expect_dense_results(*engine, {"sub", {kC, kC}}, dtype, {201, 1003}, picks,
                             Request::kWrite);
    }
  }
}

TEST_F(SparseOps, AProductVisitsOnlyStoredEntries) {
  const auto a = StoredTensor::csr({1, 3}, {0, 2}, {0, 1}, Tensor::of<float>({2}, {2, INFINITY}));
  const auto b = StoredTensor::csr({1, 3}, {0, 2}, {0, 2}, Tensor::of<float>({2}, {3, NAN}));
  StoredTensor product(DType::kFloat32, {1, 3});
  EXPECT_EQ(forward(Engine(), "mul", {a, b}, {product}), Route::kSparse);
  EXPECT_THAT(product.indices(), testing::ElementsAre(0));
  const StoredTensor dense(Tensor::of<float>({1, 3}, {INFINITY, 1, 4}));
  forward(Engine(), "mul", {dense, b}, {product});
  EXPECT_THAT(elements_of(product), testing::ElementsAre(INFINITY, 0, 1e99));
}

TEST_F(SparseOps, AnOutputMayBeAnInput) {
  auto sum = StoredTensor::row_sparse({1000000000, 2}, {5}, Tensor::of<float>({2}, {1, 2}));
  const auto term =
      StoredTensor::row_sparse({1000000000, 2}, {3, 5}, Tensor::of<float>({4}, {3, 4, 5, 6}));
  forward(Engine(), "add", {sum, term}, {{sum, Request::kInplace}});
  EXPECT_THAT(sum.indices(), testing::ElementsAre(3, 5));
  EXPECT_EQ(sum.values<float>()[3], 8);
}

TEST_F(SparseOps, APlanRefusesWhatItCouldNotHonour) {
  auto input = draw(DType::kFloat32, {30, 4}, kR, 0, some);
  const auto plan_with = [&](Draft&& draft, Request request, std::vector<std::int64_t> rows = {}) {
    const std::array<ConstView, 2> inputs{input.view(), input.view()};
    const Output output(draft.view(), request);
    const Pattern second = rows.empty() ? input.pattern() : Pattern{kR, rows};
    plan(serial, find_operator("add"),
         {{Pass::kForward, inputs, {&output, 1}}, {input.pattern(), second}, {draft.room()}});
  };
  const auto says = [](const char* text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  };
  EXPECT_THAT(
      [&] {
        plan_with({DType::kFloat32, {30, 4}, kR, 2}, Request::kWrite);
      },
      says("add: output 0 has room for 2 entries"));
  EXPECT_THAT(
      [&] {
        plan_with({DType::kFloat32, {30, 4}, kC, 99}, Request::kWrite);
      },
      says("is csr, but these inputs give row_sparse"));
  EXPECT_THAT(
      [&] {
        plan_with({DType::kFloat32, {30, 4}, kR, 30}, Request::kAdd);
      },
      says("cannot be added to"));
  EXPECT_THAT(
      [&] {
        plan_with({DType::kFloat32, {31, 4}, kR, 30}, Request::kWrite);
      },
      says("has shape 31x4"));
  EXPECT_THAT(
      [&] {
        plan_with({DType::kFloat32, {30, 4}, kR, 30}, Request::kWrite, {2, 1});
      },
      says("input 1: row 1 at position 1"));
}

TEST_F(SparseOps, TheTunerCountsStoredEntries) {
  const Probes probes{[](int /*threads*/) { return 1e6; },
                      [](const Runner& /*runner*/) { return 1000.0; }};
  const Engine engine({.threads = 2, .tuning = true}, std::make_shared<Tuner>(probes));
  const auto threads_for = [&](std::vector<std::int64_t> rows) {
    const std::int64_t stored = std::ssize(rows);
    const auto input = StoredTensor::row_sparse({100000, 1000}, std::move(rows),
                                                Tensor(DType::kFloat32, {stored, 1000}));
    Draft draft(DType::kFloat32, input.shape(), kR, stored);
    const ConstView in = input.view();
    const Output out = draft.view();
    const Plan ready =
        plan(engine, find_operator("relu"),
             {{Pass::kForward, {&in, 1}, {&out, 1}}, {input.pattern()}, {draft.room()}});
    EXPECT_EQ(ready.workload().elements, 1000 * stored);
    return ready.threads();
  };
  EXPECT_EQ(threads_for({7}), OPBENCH_TUNING ? 1 : 2);
  EXPECT_EQ(threads_for({1, 2, 3, 4, 5, 6, 7, 8}), 2);
}

TEST_F(SparseOps, TheTunerCountsOnlyTheRowsThatAProductShares) {
  const auto elements_for = [](const char* op, std::int64_t second_step) {
    const auto every = [](std::int64_t step) {
      std::vector<std::int64_t> rows;
      for (std::int64_t row = 0; std::ssize(rows) < 1000; row += step) rows.push_back(row);
      return StoredTensor::row_sparse({100000, 100}, rows, Tensor(DType::kFloat32, {1000, 100}));
    };
    const StoredTensor a = every(10);
    const StoredTensor b = every(second_step);
    Draft draft(DType::kFloat32, a.shape(), kR, 2000);
    const std::array<ConstView, 2> in{a.view(), b.view()};
    const Output out = draft.view();
    return static_cast<double>(
        plan(Engine({.mode = Mode::kNever}), find_operator(op),
             {{Pass::kForward, in, {&out, 1}}, {a.pattern(), b.pattern()}, {draft.room()}})
            .workload()
            .elements);
  };
  EXPECT_EQ(elements_for("mul", 10), 100 * 1000 + 2000);
  EXPECT_EQ(elements_for("add", 10), 100 * 1000 + 2000);
  // These share 91 rows.
  EXPECT_NEAR(elements_for("mul", 11), 100 * 91 + 2000, 1500);
  EXPECT_NEAR(elements_for("add", 11), 100 * 1909 + 2000, 1500);
}

}  // namespace
}  // namespace opbench::ops::sparse
