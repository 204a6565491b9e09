#include "opbench/ops/families/stages.h"

#include <bit>
#include <numeric>
#include <optional>

#include "opbench/ops/checks.h"
#include "opbench/ops/error.h"
#include "opbench/ops/ops.h"

namespace opbench::ops::lines {
namespace {

// Small slabs share a tile of about this many elements.
constexpr std::int64_t kTileElements = 1024;
// A segment is about this large and this long, at least, so that its partial results cost little.
constexpr std::int64_t kSegmentElements = 4096;
constexpr std::int64_t kLeastSegment = 64;
// A tile that is read several times should stay in the level-2 cache.
constexpr std::int64_t kCachedElements = 32768;
// A partial sum of an output for positions covers at least this many rows.
constexpr std::int64_t kLeastRowsSummed = 16;

struct Described {
  std::string_view name;
  std::array<Signature, 2> signatures;
  DType (*compute)(DType stored);
};

template <class F>
DType compute_dtype(DType stored) {
  return std::is_base_of_v<Exactly, F> ? native_of(stored) : real_of(stored);
}

template <class... F>
constexpr auto describe(List<F...> /*functors*/) {
  return std::array{Described{F::info.name, F::kSignatures, compute_dtype<F>}...};
}

constexpr std::array kDescribed = describe(Functors());

std::optional<Scalar> parameter(const Info& info, std::span<const Scalar> scalars,
                                std::string_view name) {
  const auto* found = std::ranges::find(info.parameters, name, &Parameter::name);
  if (found == info.parameters.end()) return std::nullopt;
  return scalars.begin()[found - info.parameters.begin()];
}

// Lines run along the axes from `first` up to, but not including, `end`.
struct Axes {
  std::size_t first;
  std::size_t end;
};

Axes axes_of(const Info& info, const Shape& whole, std::span<const Scalar> scalars) {
  const std::size_t end = axis_of(parameter(info, scalars, "axis").value_or(-1), whole) + 1;
  const Scalar count = parameter(info, scalars, "axes").value_or(1);
  if (!count.is_integer() || count.integer() < 1 ||
      count.integer() > static_cast<std::int64_t>(end)) {
    throw Error("axes must be a whole number from 1 to " + std::to_string(end) + ", as shape " +
                to_string(whole) + " has that many up to axis " + std::to_string(end - 1));
  }
  return {end - static_cast<std::size_t>(count.integer()), end};
}

std::int64_t parts_of(std::int64_t count, std::int64_t each) { return (count + each - 1) / each; }

// Returns the size of about `count` equal parts, as a multiple of `step`. The parts are made an
// even number, so that threads get equal shares.
std::int64_t equal_part(std::int64_t whole, std::int64_t count, std::int64_t step) {
  if (count <= 1) return whole;
  return parts_of(parts_of(whole, count + count % 2), step) * step;
}

// `partial_rows` is not 0 if each tile sums its rows, and then bounds the number of tiles.
Cut cut_of(std::int64_t slabs, std::int64_t length, std::int64_t width, Mixing mixing,
           std::int64_t partial_rows = 0) {
  Cut cut{slabs, length, width};
  const std::int64_t some_length = std::max<std::int64_t>(length, 1);
  const std::int64_t widest =
      mixing == Mixing::kWhole
          ? std::clamp<std::int64_t>(kCachedElements / some_length & -64, 64, kMostColumns)
          : kMostColumns;
  const std::int64_t some_width = std::max<std::int64_t>(width, 1);
  cut.tile_width = equal_part(some_width, parts_of(some_width, widest), 16);
  cut.bands = parts_of(some_width, cut.tile_width);
  const std::int64_t segment = std::max(kLeastSegment, kSegmentElements / cut.tile_width);
  cut.tile_length = mixing == Mixing::kWhole
                        ? some_length
                        : equal_part(some_length, length / segment, width == 1 ? 32 : 8);
  cut.segments = parts_of(some_length, cut.tile_length);
  if (cut.segments * cut.bands == 1)
    cut.tile_slabs = std::max<std::int64_t>(kTileElements / (some_length * some_width), 1);
  if (partial_rows > 0)
    cut.tile_slabs = std::max({cut.tile_slabs, kLeastRowsSummed, parts_of(slabs, partial_rows)});
  cut.tiles = width == 0 ? 0 : parts_of(slabs, cut.tile_slabs) * cut.segments * cut.bands;
  return cut;
}

std::size_t count_of(const std::array<Role, kMostOperands>& roles) {
  return kMostOperands - static_cast<std::size_t>(std::ranges::count(roles, Role::kAbsent));
}

// Returns the shape of the forward input, unless only an output that is left alone has it.
std::optional<Shape> check_operands(const Operator& op, const Call& call,
                                    const Signature& signature) {
  check_counts(call, count_of(signature.inputs), count_of(signature.outputs));
  const DType dtype = call.inputs[0].dtype;
  check_dtypes(call, dtype, signature.gives_position ? DType::kInt64 : dtype);
  const auto* full = std::ranges::find(signature.inputs, Role::kElement);
  const bool is_an_input = full != signature.inputs.end();
  if (!is_an_input && call.outputs[0].request == Request::kNull) return std::nullopt;
  const Shape whole = is_an_input ? call.inputs.begin()[full - signature.inputs.begin()].shape
                                  : call.outputs[0].shape;
  const Shapes shapes = shapes_of(op, call.pass, whole, call.scalars);
  for (std::size_t k = 0; k < call.inputs.size(); ++k)
    check_shape("input", k, call.inputs[k].shape, shapes.inputs[k]);
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    if (call.outputs[k].request != Request::kNull)
      check_shape("output", k, call.outputs[k].shape, shapes.outputs[k]);
  }
  check_memory(call);
  return whole;
}

Stage first_stage(const Operator& op, const Call& call, const Shape& whole, std::int64_t workers) {
  const std::size_t functor = functor_named(op.info.name);
  Stage stage{functor, call.pass, kDescribed[functor].compute(call.inputs[0].dtype)};
  const Signature& signature = signature_of(stage);
  const auto [first, end] = axes_of(op.info, whole, call.scalars);
  const auto product = [&](std::size_t from, std::size_t to) {
    const auto extents = whole.extents().subspan(from, to - from);
    return std::reduce(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies());
  };
  stage.cut = cut_of(product(0, first), product(first, end), product(end, whole.rank()),
                     signature.mixing, signature.outputs[1] == Role::kPosition ? workers : 0);
  if (signature.needs_elements && stage.cut.length == 0)
    throw Error("shape " + to_string(whole) + " has no elements along the axes to choose from");
  for (std::size_t k = 0; k < call.inputs.size(); ++k)
    stage.inputs[k] = {const_cast<void*>(call.inputs[k].data), call.inputs[k].dtype};
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    const Output& output = call.outputs[k];
    (signature.gives_position ? stage.positions : stage.outputs[k]) = {output.data, output.dtype,
                                                                       output.request};
  }
  stage.count = static_cast<double>(stage.cut.length);
  stage.scalar = parameter(op.info, call.scalars, "eps").value_or(0).real();
  return stage;
}

}  // namespace

std::size_t functor_named(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(kDescribed, name, &Described::name) -
                                  kDescribed.begin());
}

const Signature& signature_of(const Stage& stage) {
  return kDescribed[stage.functor].signatures[static_cast<std::size_t>(stage.pass)];
}

Stage once_per_line(Stage stage, void* values) {
  stage.cut = cut_of(1, 1, stage.cut.slabs * stage.cut.width, Mixing::kNone);
  stage.outputs[0].data = values;
  return stage;
}

Shapes shapes_of(const Operator& op, Pass pass, const Shape& whole,
                 std::span<const Scalar> scalars) {
  const Axes axes = axes_of(op.info, whole, scalars);
  Shape reduced = whole;
  for (std::size_t axis = axes.first; axis < axes.end; ++axis) reduced = reduced.with(axis, 1);
  const Shape shared(whole.extents().subspan(axes.first, axes.end - axes.first));
  const auto shapes = [&](const std::array<Role, kMostOperands>& roles) {
    std::vector<Shape> list;
    for (const Role role : std::span(roles).first(count_of(roles)))
      list.push_back(role == Role::kElement ? whole : role == Role::kLine ? reduced : shared);
    return list;
  };
  const Signature& signature = signature_of({functor_named(op.info.name), pass});
  return {shapes(signature.inputs), shapes(signature.outputs)};
}

std::vector<Stage> stages_of(const Operator& op, const Call& call, std::int64_t workers,
                             const std::function<void*(std::size_t)>& allocate) {
  const Signature& signature = signature_of({functor_named(op.info.name), call.pass});
  const std::optional<Shape> whole = check_operands(op, call, signature);
  const auto is_wanted = [](const Output& output) { return output.request != Request::kNull; };
  if (!whole || std::ranges::none_of(call.outputs, is_wanted)) return {};

  Stage first = first_stage(op, call, *whole, workers);
  const Cut& cut = first.cut;
  const auto partials = [&](DType dtype, std::int64_t count) {
    return Array{allocate(static_cast<std::size_t>(count * size_of(dtype))), dtype,
                 Request::kWrite};
  };
  std::vector<Stage> stages;
  if (signature.mixing == Mixing::kFold && cut.segments > 1) {
    Stage& last = stages.emplace_back(first);
    const std::int64_t count = cut.slabs * cut.segments * cut.width;
    last.cut = cut_of(cut.slabs, cut.segments, cut.width, Mixing::kWhole);
    last.inputs[0] = first.outputs[0] = partials(first.compute, count);
    // The parts of a mean are scaled down, without rounding, so that their total cannot overflow.
    first.count = static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(cut.length)));
    last.count /= first.count;
    if (signature.gives_position) {
      first.positions = partials(DType::kInt64, count);
      last.earlier_positions = static_cast<const std::int64_t*>(first.positions.data);
    }
  }
  for (std::size_t k = 0; k < kMostOperands; ++k) {
    if (signature.outputs[k] != Role::kPosition) continue;
    const Array sums = partials(first.compute, cut.tiles * cut.length);
    const Array output = std::exchange(first.outputs[k], sums);
    if (output.request == Request::kNull) continue;
    stages.push_back({.functor = functor_named(Sum::info.name),
                      .compute = first.compute,
                      .cut = cut_of(1, cut.tiles, cut.length, Mixing::kWhole),
                      .inputs = {sums},
                      .outputs = {output}});
  }
  stages.insert(stages.begin(), first);
  return stages;
}

}  // namespace opbench::ops::lines
