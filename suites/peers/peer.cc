#include "suites/peers/peer.h"

#include <omp.h>

#include "opbench/ops/ops.h"
#include "suites/builtin/layouts.h"
#include "suites/builtin/reference/reference.h"

namespace opbench::peers {
namespace {

// This counts float32 ULPs, and equals eight ULPs of float16.
constexpr double kGrossUlp = 65536;

Prepared prepare(const Peer& peer, const Case& request, const ops::Engine& engine) {
  const std::int64_t size = request.shape.elements();
  const bool is_serial = request.mode == ops::Mode::kNever ||
                         (request.mode == ops::Mode::kAuto && size < peer.parallel_from);
  const int threads = is_serial ? 1 : engine.team();
  const auto with_threads = [threads](const auto& work) {
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    work();
    omp_set_num_threads(before);
  };
  Calls calls;
  with_threads([&] {
    calls = peer.bind({request.dtype, request.inputs[0].data,
                       request.inputs.size() > 1 ? request.inputs[1].data : nullptr,
                       request.outputs[0].data, size, threads, request});
  });
  return {[=](std::int64_t iterations) {
    with_threads([&] { calls(iterations); });
    return threads;
  }};
}

// Peers disagree on the sign of a zero.
Definition::Reference with_any_zero(Definition::Reference reference) {
  if (!reference) return reference;
  return [reference = std::move(reference)](std::size_t output, std::int64_t index) {
    Expected expected = reference(output, index);
    if (expected.low == 0) expected.low = -0.0L;
    if (expected.high == 0) expected.high = 0;
    return expected;
  };
}

}  // namespace

void offer(Library& lib, const Peer& peer) {
  const ops::Operator& op = ops::find_operator(peer.op);
  Definition definition{
      .name = std::string(peer.op),
      .parallel = true,
      .attributes = builtin::attributes_of(op),
      .layout = [&op](const Case& request) { return builtin::layout_of(op, request); },
      .prepare = [peer](const Case& request,
                        const ops::Engine& engine) { return prepare(peer, request, engine); },
      .dimensions = builtin::dimensions_of(op)};
  (peer.pass == Pass::kForward ? definition.forward_dtypes : definition.backward_dtypes)
      .push_back(peer.dtype);
  ops::Info lenient = op.info;
  lenient.max_ulp = kGrossUlp;
  if (peer.is_checked)
    definition.reference = [lenient](const Case& request) {
      return with_any_zero(builtin::reference_of(lenient, request));
    };
  lib.add(definition);
}

}  // namespace opbench::peers
