#include "harness/subjects/library/calls/speed_limit.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/subjects/library/operands/workspace.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

struct SpeedLimit {
  double gb_per_s;
  double gflop_per_s;
};

// A measured peak may be too low on a busy machine, so these lie beyond any processor's: three
// 64-byte accesses in each cycle at 7 GHz, and a matrix unit on 8-bit integers.
constexpr SpeedLimit kOfACore{1400, 10'000};
constexpr SpeedLimit kOfAGpu{100'000, 50'000'000};

// A kernel with indices need not read all of its other inputs.
std::int64_t least_bytes(const Tensors& tensors) {
  const Layout& layout = tensors.layout;
  const auto floats = std::ranges::count_if(layout.inputs, ops::is_float, &Operand::dtype);
  if (layout.bytes_moved > 0 || floats == 0 || floats == std::ssize(layout.inputs))
    return bytes_moved(tensors);
  std::int64_t bytes = 0;
  for (const Operand& output : layout.outputs) bytes += output.bytes();
  return bytes;
}

}  // namespace

std::string find_impossible_speed(const Tensors& tensors, double ns, int cpus) {
  const auto may_be_free = [](const Operand& output) {
    return output.request == Request::kNull || output.request == Request::kInplace;
  };
  const Layout& layout = tensors.layout;
  if (tensors.has_sparse() || layout.outputs.empty() ||
      std::ranges::any_of(layout.outputs, may_be_free))
    return "";
  const SpeedLimit limit =
      cpus == 0 ? kOfAGpu : SpeedLimit{kOfACore.gb_per_s * cpus, kOfACore.gflop_per_s * cpus};
  const auto describe = [](double rate, const char* unit, const char* statement) {
    return fmt::format(
        "impossible speed: {} {} is beyond this machine, so a timed call leaves out work; if it "
        "has "
        "less to do, state its {}",
        results::format_count(std::llround(rate)), unit, statement);
  };
  if (const double rate = static_cast<double>(least_bytes(tensors)) / ns; rate > limit.gb_per_s)
    return describe(rate, "GB/s", "bytes");
  return layout.flops / ns > limit.gflop_per_s ? describe(layout.flops / ns, "GFLOP/s", "FLOPs")
                                               : "";
}

}  // namespace opbench::harness
