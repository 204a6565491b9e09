#include "opbench/ops/families/powers.h"

#include <list>
#include <optional>

#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/functors/powers.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

// A stage is one operator's loop, from one dtype to another.
class Stage {
 public:
  Stage(std::string_view name, DType input, const Scalar& scalar, Request request, Isa isa) {
    const Operator& op = find_operator(name);
    const ConstView in{nullptr, input, {0}};
    const Output out({nullptr, result_dtype(op, input, {&scalar, 1}), {0}}, request);
    const Call call{Pass::kForward, {&in, 1}, {&out, 1}, {&scalar, 1}};
    checked_ = check_elementwise(op, call);
    runner_.emplace(variant_for(op, call).kernel(Pass::kForward, checked_.kernel),
                    checked_.scalars.get(), checked_.binding, isa);
  }

  const Runner& runner() const { return *runner_; }
  DType output() const { return checked_.binding.output; }

 private:
  ElementwiseCall checked_{};
  std::optional<Runner> runner_;
};

// This runs pow_mul_scalar where the power must round or wrap to a dtype that the product does not
// compute in. The power passes through a chunk of that dtype, so memory is still crossed once.
class ChainedTask : public Task {
 public:
  ChainedTask(const Call& call, Isa isa)
      : input_(call.inputs[0]),
        output_(call.outputs[0]),
        power_("power_scalar", input_.dtype, call.scalars[0], Request::kWrite, isa),
        product_("mul_scalar", power_.output(), call.scalars[1], output_.request, isa) {}

  void run(int threads) override {
    parallel_for(
        threads, workload().elements, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          Chunk powers;
          for (const std::int64_t chunk = kChunkBytes / size_of(power_.output()); begin < end;
               begin += chunk) {
            const std::int64_t count = std::min(chunk, end - begin);
            power_.runner().run({{advance(input_.data, begin * size_of(input_.dtype))}, {&powers}},
                                0, count);
            product_.runner().run(
                {{&powers}, {advance(output_.data, begin * size_of(output_.dtype))}}, 0, count);
          }
        },
        team());
  }

  Workload workload() const override {
    const auto form = static_cast<std::uint32_t>(1 + 4 * index_of(output_.dtype)) +
                      static_cast<std::uint32_t>(output_.request);
    return {&power_.runner(), output_.request == Request::kNull ? 0 : input_.shape.elements(), 1,
            form};
  }

 private:
  ConstView input_;
  Output output_;
  Stage power_;
  Stage product_;
};

std::unique_ptr<Task> bind_pow_mul(const Operator& op, const Call& call, Isa isa) {
  const ElementwiseCall checked = check_elementwise(op, call);
  if (op.kernel(call.pass, checked.kernel).compute == checked.binding.input)
    return bind_elementwise(op, call, isa);
  return std::make_unique<ChainedTask>(call, isa);
}

struct Variant {
  std::string name;
  const Operator* base;
  double exponent;
  Operator op;
};

template <class Body>
void add_variant(std::list<Variant>& variants, const Operator& base, int halves) {
  const std::string exponent =
      halves % 2 == 0 ? std::to_string(halves / 2) : std::to_string(halves) + "/2";
  Variant& variant = variants.emplace_back(
      Variant{std::string(base.info.name) + "^" + exponent, &base, halves / 2.0, base});
  variant.op.info.name = variant.name;
  const auto replace = [&]<class... T>() {
    ((variant.op.kernels[0][index_of(dtype_of<T>())] = kernel_of<Body, T>()), ...);
  };
  replace.template operator()<Float16, BFloat16, float, double>();
}

template <int... Halves>
std::list<Variant> make_variants(std::integer_sequence<int, Halves...> /*exponents*/) {
  std::list<Variant> variants;
  (add_variant<Forward<PowerScalarBy<FixedPower<Halves>>, 1>>(
       variants, find_operator("power_scalar"), Halves),
   ...);
  (add_variant<Forward<PowMulScalar<FixedPower<Halves>>, 1>>(variants, fused_operators()[0],
                                                             Halves),
   ...);
  return variants;
}

}  // namespace

std::span<const Operator> fused_operators() {
  static constexpr Operator kPowMul = [] {
    Operator op = elementwise<PowMulScalar<AnyPower>, 1>();
    op.bind = bind_pow_mul;
    return op;
  }();
  return {&kPowMul, 1};
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): operators are never temporaries.
const Operator& variant_for(const Operator& op, const Call& call) {
  if (op.info.scalars != Scalars::kExponent || call.pass != Pass::kForward) return op;
  static const std::list<Variant> variants = make_variants(QuickExponents{});
  for (const Variant& variant : variants) {
    if (variant.base == &op && variant.exponent == call.scalars[0].real()) return variant.op;
  }
  return op;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

}  // namespace opbench::ops
