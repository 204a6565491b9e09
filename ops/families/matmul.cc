#include <algorithm>
#include <deque>

#include "opbench/ops/checks.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/onednn/library.h"

namespace opbench::ops {
namespace {

// Computes some rows of a product whose sums have one term.
OPBENCH_INLINE void multiply_rows(const Product& p, std::int64_t begin, std::int64_t end) {
  const auto* b = static_cast<const float*>(p.b);
  for (std::int64_t i = begin, n = p.n; i < end; ++i) {
    const float a = static_cast<const float*>(p.a)[i];
    float* c = static_cast<float*>(p.c) + i * n;
    if (p.adds) {
      for (std::int64_t j = 0; j < n; ++j) c[j] += a * b[j];
    } else {
      for (std::int64_t j = 0; j < n; ++j) c[j] = a * b[j];
    }
  }
}

// oneDNN multiplies in float32, so 16-bit matrices are widened first and rounded once at the end.
class MatmulTask : public Task {
 public:
  MatmulTask(const Kernel& identity, const Call& call, const std::vector<Product>& products,
             Isa isa)
      : copier_(identity, &kNoScalars,
                {call.inputs[0].dtype, call.inputs[0].dtype, {call.outputs[0].request}}, isa) {
    const DType dtype = call.inputs[0].dtype;
    for (Product product : products) {
      elements_ += product.m * product.k + product.k * product.n + product.m * product.n;
      terms_ += static_cast<double>(product.m * product.n) * static_cast<double>(product.k);
      form_ =
          length_class(product.m) << 16 | length_class(product.n) << 8 | length_class(product.k);
      transposes_ = product.transposes_a || product.transposes_b;
      if (dtype != DType::kFloat32) {
        const Transfer widen = find_conversion(DType::kFloat32, dtype, isa);
        product.a = widened(product.a, product.m * product.k, widen);
        product.b = widened(product.b, product.k * product.n, widen);
        const std::int64_t count = product.m * product.n;
        void* wide = allocate(count);
        const Request request =
            std::exchange(product.adds, false) ? Request::kAdd : Request::kWrite;
        after_.push_back({find_store(dtype, DType::kFloat32, request, isa),
                          std::exchange(product.c, wide), wide, count});
      }
      products_.push_back(product.k == 1 ? outer_product(product, isa)
                                         : onednn::bind_product(product));
    }
  }

  void run(int threads) override {
    for (const Conversion& c : before_) convert(c, threads, sizeof(float), sizeof(Float16));
    for (const auto& multiply : products_) multiply(threads);
    for (const Conversion& c : after_) convert(c, threads, sizeof(Float16), sizeof(float));
  }

  // A core multiplies about six terms in the time that it copies one element. Threads hand each
  // other packed or widened factors, so each needs many terms to be worth having.
  Workload workload() const override {
    const double elements = static_cast<double>(std::max<std::int64_t>(elements_, 1));
    const double terms_in_a_piece = !before_.empty() ? 1500e3 : transposes_ ? 500e3 : 300e3;
    const double pieces = (terms_ + 6 * elements) / terms_in_a_piece /
                          static_cast<double>(std::max<std::size_t>(products_.size(), 1));
    return {&copier_,
            elements_,
            1 + terms_ / 6 / elements,
            form_,
            static_cast<std::int64_t>(std::clamp(pieces, 1.0, 1e9)),
            true};
  }

 private:
  struct Conversion {
    Transfer transfer;
    void* to;
    const void* from;
    std::int64_t count;
  };

  void convert(const Conversion& c, int threads, std::int64_t to_size,
               std::int64_t from_size) const {
    const auto part = [&](std::int64_t begin, std::int64_t end) {
      c.transfer(advance(c.to, begin * to_size), advance(c.from, begin * from_size), end - begin);
    };
    parallel_for(threads, c.count, kGrain, part, team());
  }

  // oneDNN would pass over the result twice.
  std::function<void(int)> outer_product(const Product& p, Isa isa) {
    return
        [this, p, loop = kForEachIsa<&multiply_rows>[static_cast<std::size_t>(isa)]](int threads) {
          parallel_for(
              threads, p.m, 1, [&](std::int64_t begin, std::int64_t end) { loop(p, begin, end); },
              team());
        };
  }

  void* allocate(std::int64_t count) {
    return View(memory_.emplace_back(DType::kFloat32, Shape{count})).data;
  }

  const void* widened(const void* matrix, std::int64_t count, Transfer widen) {
    const auto known = std::ranges::find_if(
        before_, [&](const Conversion& c) { return c.from == matrix && c.count == count; });
    if (known != before_.end()) return known->to;
    return before_.emplace_back(Conversion{widen, allocate(count), matrix, count}).to;
  }

  Runner copier_;
  std::deque<Tensor> memory_;
  std::vector<Conversion> before_;
  std::vector<std::function<void(int threads)>> products_;
  std::vector<Conversion> after_;
  std::int64_t elements_ = 0;
  double terms_ = 0;
  bool transposes_ = false;
  std::uint32_t form_ = 1;
};

}  // namespace

std::vector<Product> check_matmul(const Call& call) {
  const bool forward = call.pass == Pass::kForward;
  check_counts(call, forward ? 2 : 3, forward ? 1 : 2);
  check_dtypes(call, call.inputs[0].dtype, call.inputs[0].dtype);
  const ConstView& a = call.inputs.end()[-2];
  const ConstView& b = call.inputs.back();
  if (a.shape.rank() != 2 || b.shape.rank() != 2 || a.shape[1] != b.shape[0]) {
    throw Error("shapes " + to_string(a.shape) + " and " + to_string(b.shape) +
                " do not multiply; they must be MxK and KxN");
  }
  const std::int64_t m = a.shape[0];
  const std::int64_t k = a.shape[1];
  const std::int64_t n = b.shape[1];
  const void* gradient = call.inputs[0].data;
  if (!forward) check_shape("input", 0, call.inputs[0].shape, {m, n});
  const std::vector all = forward ? std::vector<Product>{{a.data, b.data, m, n, k}}
                                  : std::vector<Product>{{gradient, b.data, m, k, n, false, true},
                                                         {a.data, gradient, k, n, m, true, false}};
  std::vector<Product> wanted;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Output& output = call.outputs[index];
    if (output.request == Request::kNull) continue;
    Product product = all[index];
    check_shape("output", index, output.shape, {product.m, product.n});
    product.c = output.data;
    product.adds = output.request == Request::kAdd;
    if (output.shape.elements() > 0) wanted.push_back(product);
  }
  check_apart(call);
  return wanted;
}

std::unique_ptr<Task> bind_matmul(const Operator& op, const Call& call, Isa isa) {
  const std::vector<Product> products = check_matmul(call);
  if (!onednn::absence().empty()) throw Error(onednn::absence());
  return std::make_unique<MatmulTask>(op.kernel(call.pass, call.inputs[0].dtype), call, products,
                                      isa);
}

}  // namespace opbench::ops
