#include "opbench/definition.h"

#include <algorithm>
#include <memory>

namespace opbench {
namespace {

template <class T>
const T* find_value(const Attributes& attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : std::get_if<T>(&found->value);
}

[[noreturn]] void reject(std::string_view name, const char* kind) {
  throw std::invalid_argument("attribute " + std::string(name) + " must be " + kind);
}

}  // namespace

Sizes::Sizes(const std::vector<Dimension>& dimensions, const Shape& shape) {
  if (!dimensions.empty() && dimensions.size() != shape.rank()) {
    throw std::invalid_argument("the shape must have an extent for each of its " +
                                std::to_string(dimensions.size()) + " dimensions");
  }
  for (const Dimension& dimension : dimensions)
    extents_.emplace_back(dimension.name, shape[extents_.size()]);
}

void Sizes::reject(std::string_view name) const {
  std::string known;
  for (const auto& entry : extents_) known += (known.empty() ? "" : ", ") + entry.first;
  throw std::out_of_range("there is no dimension \"" + std::string(name) + "\"; .dims() declares " +
                          (known.empty() ? "none" : known));
}

ops::Scalar Case::scalar(std::string_view name) const {
  if (const auto* value = find_value<std::int64_t>(attributes, name)) return *value;
  if (const auto* value = find_value<double>(attributes, name)) return *value;
  reject(name, "a number");
}

std::int64_t Case::integer(std::string_view name) const {
  if (const auto* value = find_value<std::int64_t>(attributes, name)) return *value;
  reject(name, "an integer");
}

const std::string& Case::text(std::string_view name) const {
  if (const auto* value = find_value<std::string>(attributes, name)) return *value;
  reject(name, "text");
}

Layout with_request(Layout layout, Request request) {
  if (request != Request::kInplace) {
    for (Operand& output : layout.outputs) output.request = request;
    return layout;
  }
  for (Operand& output : layout.outputs) {
    const auto twin = std::ranges::find_if(layout.inputs, [&](const Operand& input) {
      return input.dtype == output.dtype && input.shape == output.shape &&
             input.storage == output.storage;
    });
    if (twin != layout.inputs.end()) {
      output.request = request;
      output.input = static_cast<int>(twin - layout.inputs.begin());
      return layout;
    }
  }
  throw Skip("no output has the shape and dtype of an input, so none can be in place");
}

Prepared prepare_plan(ops::Plan plan, const ops::Engine& engine) {
  const auto shared = std::make_shared<ops::Plan>(std::move(plan));
  return {.run =
              [shared](std::int64_t iterations) {
                ops::Plan& ready = *shared;
                for (std::int64_t i = 0; i < iterations; ++i) ready.run();
                return ready.threads_used();
              },
          .estimate =
              [shared, engine] {
                if (const auto estimate = engine.estimate(*shared)) return *estimate;
                throw Skip("tuning is off for it, or its policy has no costs");
              },
          .route = std::string(shared->route())};
}

}  // namespace opbench
