#include "harness/subjects/library/calls/verification.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "harness/subjects/library/operands/changed_inputs.h"
#include "harness/subjects/library/operands/inputs.h"
#include "harness/subjects/library/operands/output_check.h"
#include "results/cases/shapes.h"
#include "results/judge/outputs.h"

namespace opbench::harness {
namespace {

constexpr std::int64_t kBriefBudget = 96;

constexpr auto kVarieties = std::to_array<std::pair<Variety, const char*>>({
    {Variety::kZeros, "zeros"},
    {Variety::kDenormal, "denormals"},
    {Variety::kSmall, "small values"},
    {Variety::kLowerHalf, "the lower half of its range"},
    {Variety::kUpperHalf, "the upper half of its range"},
    {Variety::kSpecial, "0, 1 and the ends of its range"},
    {Variety::kConstant, "a constant"},
    {Variety::kNearlyConstant, "nearly constant values"},
});

// This holds a kernel that has been set up on operands of its own, whose inputs may then change.
class Examined {
 public:
  // With `starts_changed`, the set-up sees what change_inputs() first gives otherwise.
  Examined(const LoadedLibrary& library, LazyGpu& gpu, Verification verification,
           bool starts_changed = false)
      : library_(library),
        params_(std::move(verification.params)),
        seed_(verification.seed),
        device_(gpu_for(params_, gpu)),
        operands_(workspace_.bind(library.layout_or_skip(params_), params_["alignment"],
                                  params_["data"], seed_)),
        executor_(make_executor(operands_, device_)) {
    if (starts_changed) change_inputs(Variety::kUniform);
    kernel_ = library.prepare(params_, executor_->tensors());
  }

  // Integer inputs beside float ones are usually indices, so they stay uniform.
  void change_inputs(Variety variety) {
    const bool has_floats = std::ranges::any_of(inputs(), ops::is_float, &Operand::dtype);
    refill([&](void* data, const Operand& input, std::size_t k) {
      fill_variety(data, input, has_floats && !is_float(input.dtype) ? Variety::kUniform : variety,
                   ~(seed_ * 1'000'003 + k));
    });
    has_denormals_ = variety == Variety::kDenormal;
  }

  void change_some_elements() {
    changed_.emplace(operands_);
    operands_.restore();
    executor_->renew_inputs();
  }

  void make_inputs_extreme() {
    const std::size_t last = inputs().size() - 1;
    const bool is_unary = last <= (params_["pass"] == "forward" ? 0U : 1U);
    refill([&](void* data, const Operand& input, std::size_t k) {
      fill_extreme(data, input, k, k == last && is_unary, seed_);
    });
  }

  CheckReport check(std::int64_t budget) {
    OutputCheck check(library_, params_, operands_, budget);
    if (has_denormals_ && !library_.operator_of(params_).takes_any_input) check.allow_flushing();
    return check.run(
        kernel_.value(), *executor_,
        check.has_reference() ? OutputCheck::Extent::kWhole : OutputCheck::Extent::kSamples);
  }

  void check_order() { executor_->check_order(kernel_.value()); }
  std::size_t outputs() const { return operands_.tensors().outputs.size(); }

 private:
  const std::vector<Operand>& inputs() const { return operands_.tensors().layout.inputs; }

  void refill(const std::function<void(void*, const Operand&, std::size_t)>& fill) {
    changed_.reset();
    for (std::size_t k = 0; k < inputs().size(); ++k) {
      if (!inputs()[k].is_constant) fill(operands_.source_of(k), inputs()[k].values(), k);
    }
    operands_.restore();
    executor_->renew_inputs();
  }

  const LoadedLibrary& library_;
  Parameters params_;
  std::uint64_t seed_;
  Gpu* device_;
  Workspace workspace_;
  Operands operands_;
  std::unique_ptr<Executor> executor_;
  std::optional<Kernel> kernel_;
  std::optional<ChangedInputs> changed_;
  bool has_denormals_ = false;
};

class Examination {
 public:
  Examination(const LoadedLibrary& library, LazyGpu& gpu, Verification verification)
      : library_(library), gpu_(gpu), case_(std::move(verification)) {}

  void check_own_size() {
    const Parameters& params = case_.params;
    Examined kernel(library_, gpu_, case_);
    // The reference of a kernel with dimensions may go through a whole sum for each element.
    const std::int64_t budget =
        (params.dimensions.empty() ? std::min<std::int64_t>(params.elements(), 1 << 16) : 1 << 13) *
        (kernel.outputs() > 1 ? 2 : 1);
    if (!passes(kernel.check(budget), "") || !follows_inputs(kernel, case_, "")) return;
    kernel.change_some_elements();
    if (!passes(kernel.check(kBriefBudget), "after some of its inputs changed, ")) return;
    kernel.check_order();
    if (!takes_any_input()) return;
    kernel.make_inputs_extreme();
    passes(kernel.check(budget), "");
  }

  // No extent grows, since a kernel may have room for no more. One that refuses a size, by any
  // exception, has given no wrong result.
  void check_ragged_size(std::int64_t most, bool on_every_variety) try {
    if (!report.mismatch.empty()) return;
    const Verification ragged{ragged_case(most), case_.seed};
    const std::string place = "at shape " + ragged.params["shape"];
    Examined kernel(library_, gpu_, ragged);
    const CheckReport first = kernel.check(kBriefBudget);
    const bool is_own = ragged.params["shape"] == case_.params["shape"];
    if (!passes(first, place + ", ",
                is_own ? "" : "; if it does not take that size, say so with `takes`") ||
        !on_every_variety || !follows_inputs(kernel, ragged, place + ", ") || first.sketch)
      return;
    for (const auto& [variety, name] : kVarieties) {
      if (variety >= Variety::kConstant && !takes_any_input()) return;
      kernel.change_inputs(variety);
      if (!passes(kernel.check(kBriefBudget), fmt::format("{} on {}, ", place, name))) return;
    }
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch)
  }

  // A few hundred elements along an axis are more than any loop's step.
  std::int64_t brief_extent() const { return case_.params.dimensions.size() > 3 ? 32 : 256; }

  CheckReport report;

 private:
  bool takes_any_input() const { return library_.operator_of(case_.params).takes_any_input; }

  bool passes(const CheckReport& latest, const std::string& place, const char* advice = "") {
    report.add(latest);
    if (!latest.mismatch.empty()) report.mismatch = place + latest.mismatch + advice;
    return latest.mismatch.empty();
  }

  // Without a reference, a kernel that has only ever seen the new inputs stands in for one, if it
  // gives the same on every call and after every set-up.
  bool follows_inputs(Examined& kernel, const Verification& own, const std::string& place) {
    kernel.change_inputs(Variety::kUniform);
    CheckReport changed = kernel.check(kBriefBudget);
    if (changed.sketch && changed.mismatch.empty()) {
      Examined fresh(library_, gpu_, own, true);
      const auto sketch_from = [](Examined& other) {
        return other.check(kBriefBudget).sketch.value_or(results::CallSketch());
      };
      const results::CallSketch expected = sketch_from(fresh);
      changed.mismatch = find_difference(*changed.sketch, expected);
      if (changed.mismatch.empty()) return true;
      Examined another(library_, gpu_, own, true);
      if (!find_difference(sketch_from(fresh), expected).empty() ||
          !find_difference(sketch_from(another), expected).empty())
        return true;
      changed.mismatch += " from those of a fresh set-up";
    }
    return passes(changed, place + "after its inputs changed in place, ", kStaleAdvice);
  }

  bool is_taken(const Parameters& params) const try {
    library_.layout(params);
    return true;
  } catch (const Refusal&) {
    return false;
  }

  // Each extent becomes the first that the kernel takes of those 1, 2, 4 and so on below its limit.
  Parameters ragged_case(std::int64_t most) const {
    Parameters params = case_.params.with("data", "");
    std::vector<std::int64_t> extents = results::extents_of(params["shape"]);
    for (std::int64_t& extent : extents) {
      const std::int64_t own = extent;
      const bool is_outer = params.dimensions.empty() && &extent != &extents.back();
      const std::int64_t limit = std::min(own, is_outer && most < INT64_MAX ? 4 : most);
      bool is_found = false;
      for (std::int64_t step = 1 - limit % 2; !is_found && step < limit;
           step += std::max<std::int64_t>(step, 1)) {
        extent = limit - step;
        is_found = is_taken(params.with("shape", fmt::to_string(fmt::join(extents, "x"))));
      }
      if (!is_found) extent = own;
    }
    return params.with("shape", fmt::to_string(fmt::join(extents, "x")));
  }

  const LoadedLibrary& library_;
  LazyGpu& gpu_;
  Verification case_;
};

}  // namespace

results::Accuracy verify(const LoadedLibrary& library, LazyGpu& gpu,
                         const Verification& verification,
                         const std::function<void()>& leave_case) try {
  constexpr std::int64_t kTinyExtent = 6;
  Examination examination(library, gpu, verification);
  examination.check_own_size();
  leave_case();
  examination.check_ragged_size(examination.brief_extent(), true);
  examination.check_ragged_size(INT64_MAX, false);
  examination.check_ragged_size(kTinyExtent, false);
  const CheckReport& report = examination.report;
  return {.mismatch = report.mismatch, .checked = report.checked, .worst_ulp = report.worst_ulp};
} catch (const GpuFault&) {
  throw;
} catch (const std::exception& error) {
  if (outcome_of(error).status == Outcome::Status::kSkipped) return {.skipped = error.what()};
  return {.mismatch = error.what()};
}

std::string verify_briefly(const LoadedLibrary& library, LazyGpu& gpu, const Parameters& params,
                           const std::function<void()>& leave_case) {
  Examination examination(library, gpu, {params, 0});
  leave_case();
  examination.check_ragged_size(examination.brief_extent(), true);
  return examination.report.mismatch;
}

}  // namespace opbench::harness
