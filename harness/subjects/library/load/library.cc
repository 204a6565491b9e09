#include "harness/subjects/library/load/library.h"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "harness/subjects/library/catalog/dimensions.h"
#include "harness/subjects/library/load/abi_case.h"
#include "harness/subjects/library/load/shared_object.h"
#include "opbench/sized.h"

namespace opbench::harness {
namespace {

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

void check(const opbench_outcome& outcome) {
  if (outcome.status != OPBENCH_OK) throw Refusal(outcome.status, text_of(outcome.reason));
}

Values members(std::uint32_t set, std::span<const std::string_view> names) {
  Values values;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((set >> bit & 1) != 0) values.emplace_back(names[bit]);
  }
  return values;
}

OperatorInfo read_operator(const opbench_operator& op) {
  OperatorInfo info{.name = text_of(op.name),
                    .aliases = Values(op.aliases, op.aliases + op.alias_count),
                    .parallel = op.parallel != 0,
                    .forward_dtypes = members(op.forward_dtypes, ops::kDTypeNames),
                    .backward_dtypes = members(op.backward_dtypes, ops::kDTypeNames),
                    .requests = members(op.requests, ops::kRequestNames),
                    .devices = members(op.devices, kDeviceNames),
                    .backends = Values(op.backends, op.backends + op.backend_count),
                    .attributes = from_abi(op.attributes, op.attribute_count),
                    .takes_any_input = op.takes_any_input != 0,
                    .storages = members(op.storages, ops::kStorageNames),
                    .takes_strides = op.takes_strides != 0,
                    .has_pool = op.has_pool != 0};
  for (std::uint32_t i = 0; i < op.dimension_count; ++i) {
    const opbench_dimension raw = read_sized(op.dimensions[i]);
    info.dimensions.push_back({text_of(raw.name), {raw.extents, raw.extents + raw.extent_count}});
  }
  check_dimensions(info);
  return info;
}

Description read_description(const opbench_library& calls) {
  auto outcome = make_sized<opbench_outcome>();
  const opbench_description* theirs = calls.describe(&outcome);
  if (outcome.status != OPBENCH_OK)
    throw InputError("it failed to register: " + text_of(outcome.reason));
  const opbench_description raw = read_sized(theirs);
  Description description{.name = text_of(raw.name),
                          .compiler = text_of(raw.compiler),
                          .flags = text_of(raw.flags),
                          .isa = text_of(raw.isa)};
  for (std::uint32_t i = 0; i < raw.operator_count; ++i) {
    description.operators.push_back(read_operator(read_sized(raw.operators[i])));
  }
  return description;
}

// A sparse input stores the density's share of its entries, and at least one unless that is 0. An
// output has room for the inputs' entries together, or for all if their storage or shape differs.
void count_entries(Layout& layout, double density) {
  for (Operand& input : layout.inputs) {
    if (!input.is_sparse()) continue;
    check_storage(input.storage, input.shape);
    const auto most = static_cast<double>(most_entries(input.storage, input.shape));
    input.entries = std::llround(std::min(most, std::max(density * most, density > 0 ? 1.0 : 0.0)));
  }
  for (Operand& output : layout.outputs) {
    if (!output.is_sparse()) continue;
    check_storage(output.storage, output.shape);
    if (output.request != Request::kWrite)
      throw Refusal(OPBENCH_SKIPPED, "a sparse output is timed only under the write request");
    const std::int64_t most = most_entries(output.storage, output.shape);
    const auto is_alike = [&](const Operand& input) {
      return input.storage == output.storage && input.shape == output.shape;
    };
    for (const Operand& input : layout.inputs) {
      if (input.is_sparse()) output.entries += is_alike(input) ? input.entries : most;
    }
    output.entries =
        std::ranges::any_of(layout.inputs, is_alike) ? std::min(output.entries, most) : most;
  }
}

// A strided input is every second element of a wider one, and a transposed one has its last two
// axes the other way round in memory.
void set_strides(Layout& layout, const std::string& kind, const OperatorInfo& op) {
  const auto require = [](bool condition, const char* reason) {
    if (!condition) throw Refusal(OPBENCH_SKIPPED, reason);
  };
  require(op.takes_strides, "the library takes no strides; build it with this version of opbench");
  require(std::ranges::count(layout.outputs, Request::kInplace, &Operand::request) == 0,
          "an output is contiguous, so it cannot replace an input of another layout");
  require(std::ranges::none_of(layout.inputs, &Operand::is_sparse),
          "a sparse input has no strides");
  for (Operand& input : layout.inputs) {
    const std::size_t rank = input.shape.rank();
    if (kind == "strided") {
      std::ranges::transform(row_major(input.shape), input.strides.begin(),
                             [](std::int64_t stride) { return 2 * stride; });
    } else if (rank >= 2) {
      input.strides = row_major(input.shape);
      input.strides[rank - 2] = 1;
      input.strides[rank - 1] = input.shape[rank - 2];
    }
  }
  require(kind == "strided" || std::ranges::any_of(layout.inputs, &Operand::is_strided),
          "only an input with two axes or more can be transposed; give a shape like 512x512");
}

void check_data(const Layout& layout, const std::string& kind) {
  if (kind == "denormal" && std::ranges::none_of(layout.inputs, ops::is_float, &Operand::dtype))
    throw Refusal(OPBENCH_SKIPPED, "integers have no denormals");
}

void check_in_place(const Layout& layout) {
  for (const Operand& output : layout.outputs) {
    const auto input = static_cast<std::size_t>(output.input);
    if (output.request == Request::kInplace &&
        (input >= layout.inputs.size() || layout.inputs[input].bytes() != output.bytes())) {
      throw Refusal(OPBENCH_FAILED, "the layout puts an output in place of no input of its size");
    }
  }
}

}  // namespace

void Kernel::run(std::int64_t iterations) {
  last_ = make_sized<opbench_outcome>();
  calls_->run(handle_.get(), iterations, &last_);
  check(last_);
}

opbench_estimate Kernel::estimate() const {
  if (calls_->estimate == nullptr) throw Refusal(OPBENCH_SKIPPED, "the library has no tuner");
  auto estimate = make_sized<opbench_estimate>();
  auto outcome = make_sized<opbench_outcome>();
  calls_->estimate(handle_.get(), &estimate, &outcome);
  check(outcome);
  return estimate;
}

LoadedLibrary::LoadedLibrary(const BuildFile& file, bool copies)
    : handle_(open_shared_object(file, copies)) {
  const auto entry = reinterpret_cast<decltype(&opbench_library_v1)>(symbol(OPBENCH_ENTRY_NAME));
  if (entry == nullptr) throw InputError("it does not export " OPBENCH_ENTRY_NAME);
  calls_ = read_sized(entry());
  if (calls_.describe == nullptr || calls_.layout == nullptr || calls_.prepare == nullptr ||
      calls_.run == nullptr || calls_.release == nullptr) {
    throw InputError("it lacks one of describe, layout, prepare, run and release");
  }
  description_ = read_description(calls_);
  description_.dependencies = dependencies_of(handle_);
  Dl_info runtime{};
  if (void* max_threads = symbol("omp_get_max_threads"); dladdr(max_threads, &runtime) != 0) {
    description_.openmp_runtime = std::filesystem::path(runtime.dli_fname).filename();
    description_.openmp_threads = reinterpret_cast<int (*)()>(max_threads)();
  }
}

std::string LoadedLibrary::profile() const {
  if (calls_.profile == nullptr) return "";
  auto outcome = make_sized<opbench_outcome>();
  const char* text = calls_.profile(&outcome);
  return outcome.status == OPBENCH_OK ? text_of(text) : "";
}

void* LoadedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

const OperatorInfo& LoadedLibrary::operator_of(const Parameters& params) const {
  const auto op = std::ranges::find(description_.operators, params["op"], &OperatorInfo::name);
  if (op != description_.operators.end()) return *op;
  throw Refusal(OPBENCH_SKIPPED, "the library has no such operator");
}

Layout LoadedLibrary::layout(const Parameters& params) const {
  auto outcome = make_sized<opbench_outcome>();
  const opbench_layout* theirs = calls_.layout(AbiCase(params).get(), &outcome);
  check(outcome);
  const opbench_layout raw = read_sized(theirs);
  Layout layout{{}, {}, raw.bytes_moved, raw.flops};
  for (std::uint32_t k = 0; k < raw.input_count; ++k) {
    layout.inputs.push_back(from_abi(read_sized(raw.inputs[k])));
  }
  for (std::uint32_t k = 0; k < raw.output_count; ++k) {
    layout.outputs.push_back(from_abi(read_sized(raw.outputs[k])));
  }
  check_in_place(layout);
  count_entries(layout, density_of(params));
  if (layout.inputs.empty()) return layout;
  if (!params.is_default("layout")) set_strides(layout, params["layout"], operator_of(params));
  if (!params.is_default("data")) check_data(layout, params["data"]);
  return layout;
}

Layout LoadedLibrary::layout_or_skip(const Parameters& params) const {
  try {
    return layout(params);
  } catch (const Refusal& refusal) {
    if (refusal.status() != OPBENCH_INVALID) throw;
    throw Refusal(OPBENCH_SKIPPED, refusal.what());
  }
}

Kernel LoadedLibrary::prepare(const Parameters& params, const Tensors& tensors) const {
  auto outcome = make_sized<opbench_outcome>();
  void* handle = calls_.prepare(AbiCase(params, tensors).get(), &outcome);
  check(outcome);
  return {calls_, handle};
}

std::optional<std::vector<Expected>> LoadedLibrary::reference(
    const Parameters& params, const Tensors& tensors, std::size_t output,
    std::span<const std::int64_t> indices) const {
  if (calls_.reference == nullptr) return std::nullopt;
  std::vector<opbench_expected> answers(indices.size(), make_sized<opbench_expected>());
  std::vector<opbench_expected*> list;
  list.reserve(answers.size());
  for (opbench_expected& answer : answers) list.push_back(&answer);
  auto outcome = make_sized<opbench_outcome>();
  calls_.reference(AbiCase(params, tensors).get(), static_cast<std::uint32_t>(output),
                   indices.data(), list.data(), std::ssize(indices), &outcome);
  if (outcome.status == OPBENCH_SKIPPED) return std::nullopt;
  check(outcome);
  std::vector<Expected> expected;
  expected.reserve(answers.size());
  for (const opbench_expected& a : answers) expected.push_back({a.value, a.low, a.high, a.unit});
  return expected;
}

}  // namespace opbench::harness
