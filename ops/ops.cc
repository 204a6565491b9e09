#include "opbench/ops/ops.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "opbench/ops/checks.h"
#include "opbench/ops/families/families.h"
#include "opbench/ops/families/powers.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/onednn/dispatch.h"
#include "opbench/ops/promotion.h"

namespace opbench::ops {
void check_support(const Operator& op, const Call& call) {
  const DType dtype = leading_operand(call).dtype;
  if (!op.kernel(call.pass, DType::kFloat32).exists()) throw Error("there is no such pass");
  if (!op.kernel(call.pass, dtype).exists()) {
    throw Error("does not run on " + std::string(name_of(dtype)));
  }
  const std::size_t expected = op.info.parameter_count();
  if (call.scalars.size() != expected) {
    std::string names;
    for (std::size_t k = 0; k < expected; ++k) {
      names.append(k == 0 ? "" : ", ").append(op.info.parameters[k].name);
    }
    throw Error("takes " + (expected == 0 ? "no scalars" : "the scalars (" + names + ")") +
                ", but got " + std::to_string(call.scalars.size()));
  }
}

const std::vector<const Operator*>& catalog() {
  static const auto operators = [] {
    std::vector<const Operator*> all;
    for (const auto family :
         {algebraic_operators(), exponential_operators(), trigonometric_operators(),
          gamma_operators(), binary_operators(), scalar_operators(), other_operators(),
          composite_operators(), fused_operators()}) {
      for (const Operator& op : family) all.push_back(&op);
    }
    return all;
  }();
  return operators;
}

std::vector<std::string_view> aliases_of(const Operator& op) {
  std::vector<std::string_view> words;
  for (std::string_view rest = op.info.aliases; !rest.empty();) {
    words.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(rest.size(), words.back().size() + 1));
  }
  return words;
}

const Operator& find_operator(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const Operator*> names;
    for (const Operator* op : catalog()) {
      names.emplace(op->info.name, op);
      for (const std::string_view alias : aliases_of(*op)) names.emplace(alias, op);
    }
    return names;
  }();
  const auto found = index.find(name);
  if (found == index.end()) throw Error("operator \"" + std::string(name) + "\" is unknown");
  return *found->second;
}

Plan plan(const Engine& engine, const Operator& op, const Call& call) {
  return in_name_of(op, call.pass, [&] {
    check_support(op, call);
    const Operator& variant = variant_for(op, call);
    const auto twin = [&] { return time_twin(variant, call, engine.isa()); };
    Plan native = engine.plan(variant.bind(variant, call, engine.isa()),
                              {variant.info.name, call.pass, std::cref(twin)});
    if (engine.settings().backend == Backend::kNative) return native;
    return onednn::dispatch(engine, op, call, std::move(native));
  });
}

DType result_dtype(const Operator& op, DType input, std::span<const Scalar> scalars) {
  if (op.gives_positions) return DType::kInt64;
  return op.family == Family::kElementwise ? promote(op.info, Pass::kForward, input, scalars).output
                                           : input;
}

void forward(const Engine& engine, std::string_view op, const std::vector<ConstView>& inputs,
             const std::vector<Output>& outputs, const std::vector<Scalar>& scalars) {
  plan(engine, find_operator(op), {Pass::kForward, inputs, outputs, scalars}).run();
}

void backward(const Engine& engine, std::string_view op, const std::vector<ConstView>& inputs,
              const std::vector<Output>& gradients, const std::vector<Scalar>& scalars) {
  plan(engine, find_operator(op), {Pass::kBackward, inputs, gradients, scalars}).run();
}

}  // namespace opbench::ops
