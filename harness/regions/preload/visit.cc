#include "harness/regions/preload/visit.h"

#include <algorithm>
#include <utility>

#include "harness/regions/preload/timer.h"

namespace opbench::harness::preload {
namespace {

thread_local Visit* innermost = nullptr;

}  // namespace

Visit* Visit::current() { return innermost; }

Visit::Visit(const LocalSite& site, int threads)
    : site_(site), outer_(std::exchange(innermost, this)), threads_(threads) {
  // The regions within a serialised one would take over its team, and never is one thread.
  if (outer_ != nullptr && outer_->is_serialised_) {
    is_serialised_ = true;
    is_outermost_ = outer_->may_run_directly();
    threads_ = 1;
    return;
  }
  if (table == nullptr || site.index < 0) return;
  const Runtime& runtime = site.runtime;
  is_outermost_ = outer_ == nullptr && runtime.level() == 0;
  const bool is_timed = !table->timer.is_off;
  if (is_outermost_ && is_timed && table->timer.is_followed) take_step();

  const RegionOrder order = table->order;
  call_ = {.site = static_cast<std::uint16_t>(site.index),
           .threads = 1,
           .position = 0,
           .chose_team = (threads > 0 ? threads : runtime.default_team()) > 1,
           .is_nested = !is_outermost_ && runtime.active_level() >= runtime.most_active_levels(),
           .ns = 0,
           .began_ns = 0};
  is_logged_ = is_timed && table->is_in_turn && (order.is_census || !call_.is_nested);
  is_counted_ = is_logged_ && order.is_census;
  if (is_counted_ && outer_ != nullptr && outer_->site_.index >= 0)
    table->sites.begin()[outer_->site_.index].has_inner_regions = true;
  if (is_logged_ && !call_.is_nested)
    call_.position = table->sites[call_.site].calls.fetch_add(1, std::memory_order_relaxed);
  if (is_forced(order)) {
    is_serialised_ = order.force == Force::kNever;
    threads_ = is_serialised_ ? 1 : 0;
  }
  if (is_logged_) call_.began_ns = now_ns();
}

// Outside a turn the case is being prepared, and may check its results. All its calls are forced.
bool Visit::is_forced(const RegionOrder& order) const {
  if (order.force == Force::kNone || call_.is_nested ||
      (order.site != kEverySite && order.site != site_.index) ||
      (call_.chose_team ? order.force == Force::kAlways : order.spares_serial))
    return false;
  if (!table->is_in_turn) return true;
  return is_logged_ && (order.period == 0 || table->marks[call_.position % order.period]);
}

void Visit::count_team() {
  if (site_.runtime.thread() == 0) call_.threads = static_cast<std::uint16_t>(site_.runtime.team());
}

Visit::~Visit() {
  innermost = outer_;
  if (!is_logged_ || table == nullptr) return;
  call_.ns = static_cast<float>(std::max(now_ns() - call_.began_ns - table->clock_ns, 1.0));
  const std::uint64_t index = table->call_count.fetch_add(1, std::memory_order_relaxed);
  if (index < table->calls.size()) table->calls[index] = call_;
}

}  // namespace opbench::harness::preload
