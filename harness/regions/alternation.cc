#include "harness/regions/alternation.h"

#include "harness/pairing/disturbance.h"
#include "results/judge/blocks.h"

namespace opbench::harness {
namespace {

constexpr double kBlockNs = 1e6;
constexpr std::size_t kLeastBlockCalls = 2;
constexpr std::size_t kLeastBlocks = 4 * results::kMinPairs;

std::size_t blocks_of(const FoundRegion& region) {
  return std::min(static_cast<std::size_t>(region.span_ns / kBlockNs),
                  region.places.size() / kLeastBlockCalls);
}

}  // namespace

bool can_alternate(const FoundRegion& region) { return blocks_of(region) >= kLeastBlocks; }

// A block lasts from the start of its first call to that of the next block's, with all in between.
std::optional<results::RegionTrial> alternate(ForcedCase& forced, const FoundRegion& region) {
  const std::vector<std::uint32_t>& places = region.places;
  const std::size_t length = places.size() / blocks_of(region);
  std::array<std::vector<double>, 2> blocks;
  results::RegionTrial trial;
  double case_ns = 0;
  double waited_ns = 0;
  for (const std::size_t parity : {0U, 1U}) {
    Forcing forcing{region.other_mode.order, std::vector<bool>(region.period)};
    for (std::size_t i = 0; i < places.size(); ++i)
      forcing.marks[places[i]] = i / length % 2 == parity;
    double call_ns = region.record.case_ns;
    const auto [sample, log] = forced.take_turn(forcing, 0, call_ns);
    std::map<std::uint32_t, RegionCall> calls;
    for (const RegionCall& call : log) {
      if (call.site == forcing.order.site) calls[call.position] = call;
    }
    if (calls.size() != region.period || calls.rbegin()->first >= region.period)
      return std::nullopt;
    for (std::size_t i = length; i < places.size(); i += length)
      blocks.at(parity).push_back(calls[places[i]].began_ns - calls[places[i - length]].began_ns);
    for (const std::uint32_t place : places)
      (forcing.marks[place] ? trial.other_ns : trial.auto_ns) +=
          calls[place].ns / static_cast<double>(places.size());
    case_ns += sample.ns / 2;
    waited_ns += sample.waited_ns / 2;
  }
  // Each of the two calls has had half of the gain.
  const double gain_ns = static_cast<double>(places.size()) * (trial.auto_ns - trial.other_ns);
  trial.whole =
      results::pair_blocks(blocks[0], blocks[1], std::max(case_ns + gain_ns / 2, case_ns / 2));
  if (waited_ns > kMaxWaitShare * case_ns) trial.whole.distrust = results::kBusyMachine;
  return trial;
}

}  // namespace opbench::harness
