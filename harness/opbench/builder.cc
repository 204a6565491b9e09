#include "opbench/builder.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "opbench/library.h"

namespace opbench {

void Args::reject(const char* role, const Views& views, std::size_t index, DType wanted) {
  const std::string operand = role + (" " + std::to_string(index));
  throw std::out_of_range(index >= views.size()
                              ? "the kernel asked for " + operand + ", which it does not declare"
                              : "the kernel asked for " + operand + " as " +
                                    std::string(name_of(wanted)) + ", but declares it as " +
                                    std::string(name_of(views[index].dtype)));
}

KernelBuilder& KernelBuilder::range(double low, double high) {
  require(!inputs_.empty(), ".range() must follow the .input() that it is for");
  return set(options_.ranges.back(), {low, high});
}

KernelBuilder& KernelBuilder::constant() {
  require(!inputs_.empty(), ".constant() must follow the .input() that it is for");
  options_.constants.push_back(inputs_.size() - 1);
  return *this;
}

void KernelBuilder::require(bool condition, const std::string& rule) const {
  if (!condition) throw std::invalid_argument("kernel " + name_ + ": " + rule);
}

void KernelBuilder::check() const {
  require(!dimensions_.empty(), R"(it needs dimensions, like .dims({{"n", {1024}}}))");
  require(!inputs_.empty() || !outputs_.empty(), "it needs an .input() or an .output()");
  for (const auto* side : {&inputs_, &outputs_}) {
    for (const Declared& operand : *side) {
      require(operand.extents.size() <= Shape::kMaxRank, "an operand has at most 8 axes");
      for (const Extent& extent : operand.extents) {
        require(extent.name.empty() ||
                    std::ranges::count(dimensions_, extent.name, &Dimension::name) > 0,
                "an operand has the extent \"" + extent.name + "\", which .dims() lacks");
      }
    }
  }
}

Layout KernelBuilder::layout_of(const Sizes& sizes) const {
  const auto operands = [&](const std::vector<Declared>& declared) {
    std::vector<Operand> list;
    for (const auto& [dtype, extents] : declared) {
      std::vector<std::int64_t> shape;
      for (const Extent& extent : extents) shape.push_back(extent.of(sizes));
      list.push_back({dtype, Shape(shape)});
    }
    return list;
  };
  Layout layout{operands(inputs_), operands(outputs_), bytes_ ? bytes_(sizes) : 0,
                flops_ ? flops_(sizes) : 0};
  for (std::size_t k = 0; k < inputs_.size(); ++k) layout.inputs[k].range = options_.ranges[k];
  require(layout.bytes_moved >= 0 && layout.flops >= 0 && std::isfinite(layout.flops),
          ".flops() and .bytes() must be finite, and not negative");
  return layout;
}

void KernelBuilder::finish(const decltype(Definition::prepare)& prepare) {
  check();
  options_.inputs = static_cast<int>(inputs_.size());
  if (takes_) {
    options_.takes = [rule = takes_, dimensions = dimensions_](const Shape& shape) {
      return rule(Sizes(dimensions, shape));
    };
  }
  library_.add_kernel(
      {.name = name_,
       .forward_dtypes = {(inputs_.empty() ? outputs_ : inputs_)[0].dtype},
       .layout = [kept = *this](const Case& request) { return kept.layout_of(request.sizes); },
       .prepare = prepare,
       .dimensions = dimensions_},
      options_);
  if (const auto open = std::ranges::find(library_.unfinished_, name_);
      open != library_.unfinished_.end())
    library_.unfinished_.erase(open);
}

}  // namespace opbench
