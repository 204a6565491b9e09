#include "harness/subjects/library/catalog/dimensions.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "results/cases/shapes.h"

namespace opbench::harness {
namespace {

using Extents = std::vector<std::int64_t>;

bool is_identifier(const std::string& name) {
  const auto fits = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  return !name.empty() && std::ranges::all_of(name, fits);
}

// A grid has some extents for each dimension.
std::vector<std::vector<Extents>> grids_in(const Selection& selection, std::size_t rank) {
  std::vector<std::vector<Extents>> grids;
  for (const std::string& shape : selection.has("shape") ? selection.values("shape") : Values()) {
    const Extents extents = results::extents_of(shape);
    if (extents.size() != rank) continue;
    grids.emplace_back();
    for (const std::int64_t extent : extents) grids.back().push_back({extent});
  }
  return grids;
}

}  // namespace

void check_dimensions(const OperatorInfo& op) {
  const auto require = [&](bool condition, const std::string& rule) {
    if (!condition) throw InputError(fmt::format("kernel {}: {}", op.name, rule));
  };
  require(op.dimensions.size() <= Shape::kMaxRank, "it can have at most 8 dimensions");
  for (const Dimension& dimension : op.dimensions) {
    const std::string& name = dimension.name;
    require(is_identifier(name),
            fmt::format("dimension \"{}\" must be made of letters, digits and _", name));
    require(find_axis(lower(name)) == nullptr,
            fmt::format("dimension {0} has the name of the axis --{0}; give it another", name));
    require(std::ranges::count(op.dimensions, name, &Dimension::name) +
                    std::ranges::count(op.attributes, name, &Attribute::name) ==
                1,
            fmt::format("dimension {} is declared twice", name));
    require(!dimension.extents.empty() && std::ranges::min(dimension.extents) >= 1,
            fmt::format("dimension {} needs default extents, each at least 1", name));
  }
}

const Dimension* find_dimension(const OperatorInfo& op, const std::string& name) {
  const Dimension* found = nullptr;
  for (const Dimension& dimension : op.dimensions) {
    if (dimension.name == name) return &dimension;
    if (lower(dimension.name) == lower(name)) found = &dimension;
  }
  return found;
}

Extents extents_for(const Selection& selection, const OperatorInfo& op,
                    const Dimension& dimension) {
  Extents extents;
  for (const auto& [name, values] : selection.attributes()) {
    if (find_dimension(op, name) != &dimension) continue;
    for (const std::string& value : values) {
      if (value.find_first_not_of("0123456789^. ") != std::string::npos ||
          std::ranges::count(value, '.') % 2 != 0) {
        throw InputError(
            fmt::format("dimension {}: \"{}\" is not an extent; write it like 64, 2^6 or 2^6..2^10",
                        name, value));
      }
      for (const std::string& extent :
           at("dimension " + name, [&] { return results::parse_shapes(value); }))
        extents.push_back(std::stoll(extent));
    }
  }
  return extents;
}

std::optional<Selection> selection_for(const OperatorInfo& op, const Suite& suite,
                                       const Selection& block, const Selection& selectors) {
  Selection selection = block.overridden_by(selectors);
  if (op.dimensions.empty()) return selection;
  // A default suite was not written with this operator in mind.
  const bool has_own_shapes = suite.is_default && !selectors.has("shape");
  auto grids = grids_in(has_own_shapes ? selectors : selection, op.dimensions.size());
  if (grids.empty()) {
    if (selectors.has("shape")) return std::nullopt;
    grids.emplace_back();
    for (const Dimension& dimension : op.dimensions) grids[0].push_back(dimension.extents);
  }
  Values shapes;
  for (std::vector<Extents>& grid : grids) {
    for (std::size_t k = 0; k < grid.size(); ++k) {
      const Extents set =
          extents_for(selectors.has("shape") ? selectors : selection, op, op.dimensions[k]);
      if (!set.empty()) grid[k] = set;
    }
    std::ranges::move(results::shapes_of(grid), std::back_inserter(shapes));
  }
  selection.set_axis("shape", shapes);

  const Values& own = op.forward_dtypes;
  const auto has_it = [&](const std::string& dtype) { return contains(own, dtype); };
  if (suite.is_default && !selectors.has("dtype") && !own.empty() &&
      std::ranges::none_of(selection.values("dtype"), has_it))
    selection.set_axis("dtype", own);
  return selection;
}

}  // namespace opbench::harness
