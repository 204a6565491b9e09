#include "harness/measure/forecast.h"

#include <bit>

#include "harness/cases/shards.h"

namespace opbench::harness {
namespace {

constexpr double kSecondsForACost = 5e-9;
// A kind follows the whole run until it has about this many groups of its own.
constexpr double kGroupsToTrust = 3;

}  // namespace

Forecast::Entry Forecast::expect(const std::vector<JobCase>& cases) {
  const JobCase& first = cases.at(0);
  const Parameters& params = first.id.params;
  const bool is_paired = first.compares_windows();
  const bool leads = kernels_.insert(kernel_name(params)).second && !params.empty();
  const auto size = std::bit_width(static_cast<std::uint64_t>(params.elements())) / 2;
  const double windows = is_paired ? 2.0 * static_cast<double>(cases.size()) : leads ? 1 : 0;
  Entry entry{
      {is_paired, leads, false, static_cast<int>(size)},
      kSecondsForACost * expected_cost(params, cases.size()) + windows * first.window_ns / 1e9};
  // Most machines skip these, so they count for little until one has taken its time.
  if (is_on_gpu(params)) entry = {{.is_on_gpu = true}, entry.guessed_seconds / 100};
  tallies_[entry.kind].guessed_left += entry.guessed_seconds;
  return entry;
}

void Forecast::note(const Entry& entry, double seconds, double owed_seconds) {
  Tally& tally = tallies_.at(entry.kind);
  ++tally.done;
  tally.guessed_left -= entry.guessed_seconds;
  tally.guessed_done += entry.guessed_seconds;
  tally.spent += seconds;
  tally.owed += owed_seconds;
}

double Forecast::seconds_left() const {
  double guessed = 0;
  double spent = 0;
  for (const auto& [kind, tally] : tallies_) {
    guessed += tally.guessed_done;
    spent += tally.spent;
  }
  double left = 0;
  for (const auto& [kind, tally] : tallies_) {
    const double trust = tally.done / (tally.done + kGroupsToTrust);
    const double own = tally.done == 0 ? 0 : (tally.spent + tally.owed) / tally.guessed_done;
    const double general = guessed == 0 ? 1 : spent / guessed;
    left += tally.owed + std::max(tally.guessed_left, 0.0) * (trust * own + (1 - trust) * general);
  }
  return left;
}

}  // namespace opbench::harness
