#include "harness/regions/tracer.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "harness/pairing/clock.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

double time_clock() {
  constexpr int kReadings = 64;
  double least_ns = HUGE_VAL;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const double began = steady_ns();
    for (int i = 1; i < kReadings; ++i) steady_ns();
    least_ns = std::min(least_ns, steady_ns() - began);
  }
  return least_ns / kReadings;
}

}  // namespace

RegionTracer::RegionTracer() : library_(open_to_read(regions_library())) {
  table_->parent = getpid();
  table_->clock_ns = time_clock();
}

void RegionTracer::add_variables(Variables& variables) const {
  prepend(variables, "LD_PRELOAD", MemoryFile::path_of(library_));
  prepend(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  variables[kRegionTableVariable] = memory_.path();
}

void RegionTracer::give(const RegionOrder& order, const std::vector<bool>& marks) {
  table_->is_in_turn = false;
  table_->order = order;
  table_->order.period = static_cast<std::uint32_t>(marks.size());
  std::ranges::copy(marks, table_->marks.begin());
}

void RegionTracer::follow_timer(bool is_on, std::int64_t most_steps) {
  RegionTable::Timer& timer = table_->timer;
  timer.is_followed = true;
  timer.is_off = !is_on;
  timer.intervals = 0;
  timer.steps = timer.steps_before_interval = 0;
  timer.most_steps = most_steps;
}

void RegionTracer::begin_turn() {
  for (std::size_t i = 0; i < std::min<std::size_t>(table_->site_count, table_->sites.size()); ++i)
    table_->sites[i].calls = 0;
  table_->call_count = 0;
  table_->is_in_turn = true;
}

std::span<const RegionCall> RegionTracer::end_turn() {
  table_->is_in_turn = false;
  const std::uint64_t count = table_->call_count;
  if (count > table_->calls.size() || table_->site_count > table_->sites.size())
    has_overflowed_ = true;
  return std::span(table_->calls).first(std::min(count, table_->calls.size()));
}

}  // namespace opbench::harness
