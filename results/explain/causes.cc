#include "results/explain/causes.h"

#include <cmath>
#include <regex>

#include <fmt/ranges.h>

#include "results/explain/build_changes.h"
#include "results/explain/location.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

using Kind = Explanation::Kind;

// These are the least that each thing costs, in nanoseconds.
constexpr double kAllocationNs = 15;
constexpr double kAllocatedByteNs = 0.02;
constexpr double kPageFaultNs = 200;
constexpr double kCacheMissNs = 0.5;
constexpr double kMispredictionNs = 3;
// At those prices, a cause must account for this share of the lost time.
constexpr double kLeastShare = 0.1;
// A function that adds more instructions than this for each call adds work, and not just a call.
constexpr double kMostInstructionsPerCall = 80;
constexpr double kMostLayoutRatio = 2.5;

std::string whole(double number) { return format_count(std::llround(number)); }

std::string from_to(double before, double now, const std::string& noun) {
  return fmt::format("{} a call, up from {}", count_of(std::llround(now), noun), whole(before));
}

// Each member returns the evidence for one kind of cause, or empty text.
class Examination {
 public:
  explicit Examination(const Explanation& evidence)
      : evidence_(evidence),
        before_(evidence.baseline),
        now_(evidence.candidate),
        suspect_(suspect_of(evidence)),
        lost_ns_(is_count(evidence.id.params) ? 0 : now_.time_ns - before_.time_ns),
        has_counts_(before_.counts && now_.counts),
        counts_before_(before_.counts.value_or(SimulatedCounts{})),
        counts_now_(now_.counts.value_or(SimulatedCounts{})) {}

  std::string threads() const {
    if (now_.threads == before_.threads) return "";
    return fmt::format("it runs on {}, and its baseline on {}", count_of(now_.threads, "thread"),
                       before_.threads);
  }

  std::string route() const {
    if (now_.route == before_.route) return "";
    return fmt::format("it takes the route {}, and its baseline {}", now_.route, before_.route);
  }

  std::string data() const {
    if (now_.denormal_share >= 0.3 && before_.denormal_share <= now_.denormal_share / 4) {
      return fmt::format(
          "it computes with denormals in {:.0f}% of its samples, and its baseline in {:.0f}%",
          100 * now_.denormal_share, 100 * before_.denormal_share);
    }
    const auto& uniform = evidence_.ratio_on_uniform_data;
    if (uniform && std::log(*uniform) < std::log(evidence_.ratio.estimate) / 4) {
      return fmt::format("on uniform data the change is {}, so data={} takes a slow path in {}",
                         format_change(*uniform), evidence_.id.params["data"], suspect_.name);
    }
    if (mispredicts() && is_same_loop())
      return "the same loop has " + describe_mispredictions() + ", so its inputs have changed";
    return "";
  }

  std::string allocation() const {
    const bool is_known = now_.allocations && before_.allocations;
    const double more = is_known ? *now_.allocations - *before_.allocations : 0;
    const double bytes = is_known ? now_.allocated_bytes - before_.allocated_bytes : 0;
    const double faults = now_.page_faults - before_.page_faults;
    Values facts;
    if (evidence_.id.params["metric"] == "peak_memory" && now_.peak_bytes > before_.peak_bytes) {
      facts.push_back(fmt::format("it holds {} at once, up from {}", format_bytes(now_.peak_bytes),
                                  format_bytes(before_.peak_bytes)));
    }
    if (more > 0 || bytes > 0) {
      const std::string maker = function_with_most(now_, [&](const auto& name, const Function& f) {
        return f.allocations - before_.function(name).allocations + f.allocations / 1e6;
      });
      facts.push_back(fmt::format("{}{}; {} in all, up from {}",
                                  from_to(*before_.allocations, *now_.allocations, "allocation"),
                                  now_.function(maker).allocations > 0 ? ", in " + maker : "",
                                  format_bytes(now_.allocated_bytes),
                                  format_bytes(before_.allocated_bytes)));
    }
    if (faults >= 0.5)
      facts.push_back(from_to(before_.page_faults, now_.page_faults, "page fault"));
    const double cost = std::max(more, 0.0) * kAllocationNs +
                        std::max(bytes, 0.0) * kAllocatedByteNs + faults * kPageFaultNs;
    // The C library makes the allocations, and mostly fills them too.
    const bool has_grown =
        bytes > before_.allocated_bytes / 4 || (is_known && more > *before_.allocations);
    const double in_libc = has_grown ? runtime_ns(now_) - runtime_ns(before_) : 0;
    return is_count(evidence_.id.params) || accounts_for_loss(std::max(cost, in_libc))
               ? fmt::to_string(fmt::join(facts, "; "))
               : "";
  }

  std::string inlining() const {
    if (!has_counts_) {
      const Function& f = now_.function(suspect_.name);
      const Function& old = before_.function(suspect_.name);
      if (!old.is_inlined || old.share > 0 || is_loop(hot_loop(f.code)) || f.share < 0.1) return "";
      return fmt::format(
          "{} has no loop and takes {:.0f}% of the time; its baseline has it inlined",
          suspect_.name, 100 * f.share);
    }
    const double more_calls = own_calls(now_) - own_calls(before_);
    const double more = counts_now_.instructions - counts_before_.instructions;
    if (more_calls < std::max(1.0, own_calls(before_) / 10) || more <= 0 ||
        more > kMostInstructionsPerCall * more_calls || arithmetic_ratio().value_or(1) > 1.3)
      return "";
    const std::string name = function_with_most(now_, [&](const auto& key, const Function& f) {
      return f.is_own ? f.calls - before_.function(key).calls : 0;
    });
    // Twice the work makes twice the calls, of a function that was never inlined.
    const double calls_before = before_.function(name).calls;
    if (calls_before > now_.function(name).calls / 20) return "";
    return fmt::format("{} is called {} a call, up from {}; {}", name,
                       count_of(std::llround(now_.function(name).calls), "time"),
                       whole(calls_before), describe_instructions());
  }

  std::string memory_access() const {
    const std::string stride = wide_stride_of(suspect_.loop);
    std::string leaps =
        !stride.empty() && is_loop(suspect_.baseline_loop) &&
                wide_stride_of(suspect_.baseline_loop).empty()
            ? fmt::format(
                  "the hot loop of {} steps through memory by {}, and its baseline's went in order",
                  suspect_.name, stride)
            : "";
    if (!has_counts_) return leaps;
    // Scalar code makes more accesses than vector code does, but to the same lines.
    const bool is_narrower = !vectorisation().empty();
    const double work =
        std::max(1.0, is_narrower ? arithmetic_ratio().value_or(1) : instruction_ratio());
    const double before = counts_before_.cache_misses;
    const double now = counts_now_.cache_misses;
    if (now > 1.8 * work * before && accounts_for_loss(kCacheMissNs * (now - before)) && now >= 8)
      return fmt::format("{} simulated L1 misses a call, up from {}{}", whole(now), whole(before),
                         leaps.empty() ? ", mostly in " + suspect_.name : "; " + leaps);
    if (leaps.empty() && !is_narrower && inlining().empty() &&
        counts_now_.accesses > std::max(1.5, 1.25 * work) * counts_before_.accesses &&
        counts_now_.accesses - counts_before_.accesses > counts_now_.instructions / 20) {
      return fmt::format("{} loads and stores a call, up from {}, mostly in {}",
                         whole(counts_now_.accesses), whole(counts_before_.accesses),
                         suspect_.name);
    }
    return leaps;
  }

  // The vector code must have gone. Otherwise the narrower code is work that was added to it.
  std::string vectorisation() const {
    const int bits = vector_bits(suspect_.baseline_loop);
    const int narrower = vector_bits(suspect_.loop);
    const std::string only = suspect_.name == suspect_.baseline_name ? suspect_.name : "";
    const bool is_still_wide =
        only.empty() && vector_bits(hot_loop(now_.function(suspect_.baseline_name).code)) >= bits;
    if (narrower >= bits || is_still_wide || (has_counts_ && instruction_ratio() < 1.1) ||
        wide_ns(now_, bits, only) > 0.4 * wide_ns(before_, bits, only))
      return "";
    return fmt::format(
        "the hot loop of {} {}, and {} had {}-bit vectors{}", suspect_.name,
        narrower == 0 ? "is scalar" : fmt::format("has {}-bit vectors", narrower),
        only.empty() ? "that of the baseline's " + suspect_.baseline_name : "its baseline's", bits,
        has_counts_ ? "; " + describe_instructions() : "");
  }

  std::string instructions() const {
    const double loss = lost_ns_ > 0 ? evidence_.ratio.estimate : 1;
    const std::string gained = new_mnemonics();
    static const std::regex slow("div|sqrt|gather|scatter|lock|fence|cvtps2pd|cvtss2sd");
    Values facts;
    if (instruction_ratio() > std::max(1.02, std::pow(loss, 0.3))) {
      const std::string name = function_with_most(now_, [&](const auto& key, const Function& f) {
        return f.instructions - before_.function(key).instructions;
      });
      facts.push_back(describe_instructions() + (has_counts_ ? ", mostly in " + name : ""));
    }
    if (mispredicts() && !is_same_loop()) facts.push_back(describe_mispredictions());
    if (facts.empty() && !std::regex_search(gained, slow)) return "";
    if (!gained.empty()) facts.push_back("its hot loop has gained " + gained);
    static const std::regex widening("cvt(ps2pd|ss2sd)");
    if (std::regex_search(gained, widening)) facts.emplace_back("floats are promoted to double");
    return fmt::to_string(fmt::join(facts, "; "));
  }

  std::string layout() const {
    const auto is_near = [](double a, double b) { return std::abs(a - b) <= 0.01 * b + 8; };
    const double gain_ns = now_.ns_of(now_.function(suspect_.name).share) -
                           before_.ns_of(before_.function(suspect_.name).share);
    const bool has_only_moved =
        has_counts_ && is_same_loop() && evidence_.ratio.estimate < kMostLayoutRatio &&
        is_near(counts_now_.instructions, counts_before_.instructions) && gain_ns > lost_ns_ / 2 &&
        (suspect_.loop[0].address - suspect_.baseline_loop[0].address) % 4096 != 0;
    if (!has_only_moved)
      return evidence_.verdict == Verdict::kLayout ? "the same code ran at other addresses" : "";
    return fmt::format(
        "the same {} ran, but the hot loop of {} moved from {:#x} to {:#x} in its page; try "
        "-falign-functions=64 -falign-loops=64",
        count_of(std::llround(counts_now_.instructions), "instruction"), suspect_.name,
        suspect_.baseline_loop[0].address % 4096, suspect_.loop[0].address % 4096);
  }

  std::string build() const {
    return fmt::to_string(
        fmt::join(build_changes(before_, now_, now_.function(suspect_.name).file), "; "));
  }

 private:
  static double own_calls(const Profile& profile) {
    double calls = 0;
    for (const auto& entry : profile.functions)
      calls += entry.second.is_own ? entry.second.calls : 0;
    return calls;
  }

  static double runtime_ns(const Profile& profile) {
    double share = 0;
    for (const auto& entry : profile.functions) {
      const std::string& file = entry.second.file;
      if (file.starts_with("libc.so") || file.starts_with("libstdc++")) share += entry.second.share;
    }
    return profile.ns_of(share);
  }

  // Returns the time in vector code of at least this width, in one function or else in all.
  static double wide_ns(const Profile& profile, int least_bits, const std::string& only) {
    double share = 0;
    for (const auto& [name, function] : profile.functions) {
      if (!only.empty() && name != only) continue;
      for (const auto& [bits, part] : shares_by_width(function.code))
        share += bits >= least_bits ? part : 0;
    }
    return profile.ns_of(share);
  }

  bool accounts_for_loss(double ns) const { return ns > 0 && ns >= kLeastShare * lost_ns_; }

  // Without the simulator, the processor may have counted them.
  std::pair<double, double> instruction_counts() const {
    constexpr const char* kRetired = "instructions retired";
    if (has_counts_ || !before_.hardware.contains(kRetired) || !now_.hardware.contains(kRetired) ||
        now_.threads > 1 || before_.threads > 1)
      return {counts_before_.instructions, counts_now_.instructions};
    return {before_.hardware.at(kRetired), now_.hardware.at(kRetired)};
  }

  double instruction_ratio() const {
    const auto [before, now] = instruction_counts();
    return before > 0 ? now / before : 1;
  }

  std::string describe_instructions() const {
    const auto [before, now] = instruction_counts();
    return from_to(before, now, "instruction");
  }

  std::optional<double> arithmetic_ratio() const {
    const auto total = [](const Profile& profile) {
      double sum = 0;
      for (const auto& entry : profile.functions) sum += arithmetic_of(entry.second.code);
      return sum;
    };
    return total(before_) > 0 ? std::optional(total(now_) / total(before_)) : std::nullopt;
  }

  bool mispredicts() const {
    const double more = counts_now_.mispredictions - counts_before_.mispredictions;
    return has_counts_ && more >= 8 &&
           counts_now_.mispredictions > 1.5 * instruction_ratio() * counts_before_.mispredictions &&
           accounts_for_loss(kMispredictionNs * more);
  }

  std::string describe_mispredictions() const {
    return from_to(counts_before_.mispredictions, counts_now_.mispredictions,
                   "simulated misprediction");
  }

  bool is_same_loop() const {
    return !suspect_.loop.empty() &&
           without_addresses(suspect_.loop) == without_addresses(suspect_.baseline_loop);
  }

  std::string new_mnemonics() const {
    static const std::regex glue(
        "j.*|nop|v?mov.*|lea|vzeroupper|push|pop|cmp|test|add|sub|and|xor|inc|dec");
    Values gained;
    for (const Instruction& instruction : suspect_.loop) {
      const std::string mnemonic = mnemonic_of(instruction);
      if (std::ranges::count(before_.function(suspect_.baseline_name).code, mnemonic,
                             mnemonic_of) == 0 &&
          !contains(gained, mnemonic) && !std::regex_match(mnemonic, glue))
        gained.push_back(mnemonic);
    }
    const bool are_comparable = is_loop(suspect_.loop) && is_loop(suspect_.baseline_loop) &&
                                suspect_.name == suspect_.baseline_name && gained.size() <= 10;
    return are_comparable ? fmt::to_string(fmt::join(gained, ", ")) : "";
  }

  const Explanation& evidence_;
  const Profile& before_;
  const Profile& now_;
  Suspect suspect_;
  double lost_ns_;
  bool has_counts_;
  SimulatedCounts counts_before_;
  SimulatedCounts counts_now_;
};

std::vector<Kind> native_signs(Explanation evidence) {
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  evidence.baseline.hardware = evidence.candidate.hardware = {};
  evidence.ratio_on_uniform_data.reset();
  std::vector<Kind> kinds;
  for (const Explanation::Cause& cause : find_causes(evidence)) kinds.push_back(cause.kind);
  return kinds;
}

}  // namespace

bool shows_a_loss(const Explanation& evidence) {
  return evidence.ratio.low > 1 && evidence.verdict != Verdict::kSame;
}

std::vector<Explanation::Cause> find_causes(const Explanation& evidence) {
  if (!shows_a_loss(evidence)) return {};
  const Examination examination(evidence);
  const std::string metric = metric_of(evidence.id.params);
  const bool is_of_memory = metric == "allocations" || metric == "peak_memory";
  std::vector<Explanation::Cause> causes;
  const auto add = [&](Kind kind, std::string text) {
    if (!text.empty()) causes.push_back({kind, std::move(text)});
  };
  const auto has = [&](Kind kind) {
    return std::ranges::count(causes, kind, &Explanation::Cause::kind) > 0;
  };
  // Each of these can bring about those that follow it.
  add(Kind::kThreads, examination.threads());
  add(Kind::kRoute, examination.route());
  if (metric == "time") add(Kind::kData, examination.data());
  if (is_of_memory || !has(Kind::kThreads)) add(Kind::kAllocation, examination.allocation());
  if (!is_of_memory && !has(Kind::kThreads) && !has(Kind::kRoute)) {
    if (!has(Kind::kAllocation)) add(Kind::kInlining, examination.inlining());
    if (metric == "time" && !has(Kind::kAllocation))
      add(Kind::kMemoryAccess, examination.memory_access());
    add(Kind::kVectorisation, examination.vectorisation());
    if (!has(Kind::kInlining) && !has(Kind::kVectorisation))
      add(Kind::kInstructions, examination.instructions());
  }
  if (causes.empty() && metric == "time") add(Kind::kLayout, examination.layout());
  add(Kind::kBuild, examination.build());
  return causes;
}

bool share_a_cause(const Explanation& first, const Explanation& second) {
  const std::vector<Kind> signs = native_signs(first);
  if (signs != native_signs(second)) return false;
  const auto has = [&](Kind kind) { return std::ranges::count(signs, kind) > 0; };
  // One flag or one compiler reaches every function.
  if (has(Kind::kBuild) && (has(Kind::kVectorisation) || has(Kind::kInlining))) return true;
  const bool is_one_family =
      family_of(first.id.name, first.id.params) == family_of(second.id.name, second.id.params);
  const std::string place = locate_loss(first).function;
  const std::string other_place = locate_loss(second).function;
  if (!is_one_family && !place.empty() && !other_place.empty() && place != other_place)
    return false;
  const std::string suspect = suspect_of(first).name;
  return is_one_family ||
         (suspect == suspect_of(second).name && first.candidate.function(suspect).is_own &&
          !suspect.ends_with("(no symbols)"));
}

}  // namespace opbench::results
