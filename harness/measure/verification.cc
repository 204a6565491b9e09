#include "harness/measure/verification.h"

#include <algorithm>

#include "harness/measure/inputs.h"

namespace opbench::harness {

Verified verify(const LoadedLibrary& library, LazyGpu& gpu, const Verification& verification) {
  const Axes& axes = verification.axes;
  try {
    Gpu* const device = gpu_for(axes, gpu);
    Workspace workspace;
    const Layout layout = library.layout_or_skip(axes);
    const Operands operands = workspace.bind(layout, axes.alignment, verification.seed);
    const auto site = make_site(operands, device);
    Kernel kernel = library.prepare(axes, site->tensors());
    const std::int64_t budget =
        std::min<std::int64_t>(axes.elements, 1 << 16) * (layout.outputs.size() > 1 ? 2 : 1);
    const CheckReport typical = OutputCheck(library, axes, operands, budget).run(kernel, *site);
    const auto op =
        std::ranges::find(library.description().operators, axes.op, &OperatorInfo::name);
    if (!typical.mismatch.empty() || !op->takes_any_input) return {"", typical};

    const std::size_t last = layout.inputs.size() - 1;
    const bool is_unary = last <= (axes.pass == "forward" ? 0U : 1U);
    for (std::size_t k = 0; k < layout.inputs.size(); ++k) {
      fill_extreme(operands.source_of(k), layout.inputs[k].values(), k, k == last && is_unary,
                   verification.seed);
    }
    site->renew_inputs();
    const CheckReport extreme = OutputCheck(library, axes, operands, budget).run(kernel, *site);
    return {"",
            {extreme.mismatch, typical.checked + extreme.checked,
             std::max(typical.worst_ulp, extreme.worst_ulp)}};
  } catch (const GpuFault&) {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.status() == OPBENCH_SKIPPED ? Verified{refusal.what()}
                                               : Verified{"", {refusal.what()}};
  } catch (const std::exception& error) {
    return {"", {error.what()}};
  }
}

}  // namespace opbench::harness
