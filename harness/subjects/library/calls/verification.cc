#include "harness/subjects/library/calls/verification.h"

#include <algorithm>

#include "harness/subjects/library/operands/inputs.h"

namespace opbench::harness {

Verified verify(const LoadedLibrary& library, LazyGpu& gpu, const Verification& verification) {
  const Parameters& params = verification.params;
  try {
    Gpu* const device = gpu_for(params, gpu);
    Workspace workspace;
    const Layout layout = library.layout_or_skip(params);
    const Operands operands =
        workspace.bind(layout, params["alignment"], params["data"], verification.seed);
    const auto executor = make_executor(operands, device);
    Kernel kernel = library.prepare(params, executor->tensors());
    // The reference of a kernel with dimensions may go through a whole sum for each element.
    const std::int64_t budget =
        (params.dimensions.empty() ? std::min<std::int64_t>(params.elements(), 1 << 16) : 1 << 13) *
        (layout.outputs.size() > 1 ? 2 : 1);
    const CheckReport typical =
        OutputCheck(library, params, operands, budget).run(kernel, *executor);
    if (!typical.mismatch.empty() || !library.operator_of(params).takes_any_input)
      return {"", typical};

    const std::size_t last = layout.inputs.size() - 1;
    const bool is_unary = last <= (params["pass"] == "forward" ? 0U : 1U);
    for (std::size_t k = 0; k < layout.inputs.size(); ++k) {
      fill_extreme(operands.source_of(k), layout.inputs[k].values(), k, k == last && is_unary,
                   verification.seed);
    }
    executor->renew_inputs();
    const CheckReport extreme =
        OutputCheck(library, params, operands, budget).run(kernel, *executor);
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
