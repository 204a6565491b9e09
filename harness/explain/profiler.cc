#include "harness/explain/profiler.h"

#include "harness/code/elf.h"
#include "harness/system/tools.h"

namespace opbench::harness {
namespace {

// Only the code around this many of the places with the most samples is read.
constexpr std::size_t kMostPlaces = 12;
constexpr double kLeastFileShare = 0.05;

std::string file_name_of(const Address& address) {
  return std::filesystem::path(address.file).filename();
}

// The simulator runs copies of a build's files, which have the same names.
Address by_file_name(const Address& address) { return {file_name_of(address), address.offset}; }

bool is_allocator(const std::string& name) {
  return name.starts_with("operator new") ||
         contains({"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"},
                  name);
}

std::map<Address, double> shares_of_places(const Observation& sampled) {
  double total = 0;
  for (const auto& entry : sampled.stacks) total += entry.second;
  std::map<Address, double> shares;
  for (const auto& [stack, samples] : sampled.stacks) {
    if (!is_runtime_file(stack.addresses[0].file)) shares[stack.addresses[0]] += samples / total;
  }
  return shares;
}

results::Function& function_of(const Frame& frame, results::Profile& profile) {
  const auto [entry, is_new] = profile.functions.try_emplace(frame.name);
  results::Function& function = entry->second;
  if (is_new)
    function = {.file = file_name_of({frame.path}),
                .is_own = frame.is_own,
                .package = package_of(frame.path)};
  function.is_inlined = function.is_inlined || frame.is_inlined;
  return function;
}

}  // namespace

Profiler::Profiler(const Subject& subject, const results::Build& build, const BuildFile& file,
                   const ProcessOptions& options)
    : build_(subject, file, options), made_{build.hash} {
  made_.compilers = read_compiler_notes(file.path).compilers;
  for (const std::string& line : split(build.flags, " | ")) {
    if (!line.empty()) made_.command_lines.insert(line);
  }
  for (const Dependency& library : file.libraries) {
    const Values parts = split(library.name.substr(0, library.name.rfind('.')), "-");
    if (library.name.ends_with(".dist-info") && parts.size() == 2)
      made_.versions[parts[0]] = parts[1];
    if (subject.stated_options.python.empty()) made_.libraries[library.name] = library.hash;
  }
}

results::Function& Profiler::function_at(const Address& address, results::Profile& profile) {
  return function_of(symbols_.function_at(address), profile);
}

// Only a script's calling thread knows which of its lines the others work for.
void Profiler::add_stacks(const Observation& sampled, results::Profile& profile) {
  const auto counts = [&](const Stack& stack) {
    return stack.is_calling_thread || sampled.python_version.empty();
  };
  for (const auto& [stack, samples] : sampled.stacks)
    profile.samples += counts(stack) ? samples : 0;
  profile.sampled_threads = sampled.python_version.empty() ? profile.threads : 1;
  for (const auto& [stack, samples] : sampled.stacks) {
    const std::vector<Frame> frames =
        counts(stack) ? symbols_.frames_of(stack) : std::vector<Frame>();
    if (frames.empty()) continue;
    const double share = samples / profile.samples;
    Values names;
    for (const Frame& frame : frames) {
      const std::string callee = &frame == &frames.back() ? "" : (&frame)[1].name;
      function_of(frame, profile).lines[{callee, frame.line}] += share;
      names.push_back(frame.name);
    }
    profile.stacks[names] += share;
    const Address& top = stack.addresses[0];
    (is_runtime_file(top.file) ? function_of(frames.back(), profile) : function_at(top, profile))
        .share += share;
  }
  // The compiler of a shared library counts if time is spent in that.
  std::map<std::string, double> shares;
  for (const auto& [address, share] : shares_of_places(sampled)) shares[address.file] += share;
  for (const auto& [file, share] : shares) {
    if (share < kLeastFileShare) continue;
    if (!compilers_.contains(file)) compilers_[file] = read_compiler_notes(file).compilers;
    profile.compilers_by_file[file_name_of({file})] = compilers_[file];
  }
}

void Profiler::add_counts(const Execution& execution, results::Profile& profile) {
  for (const auto& [address, costs] : execution.costs) {
    if (costs.instructions != 0) function_at(address, profile).instructions += costs.instructions;
  }
  for (const auto& [ends, count] : execution.calls) {
    if (count == 0) continue;
    function_at(ends.second, profile).calls += count;
    if (is_allocator(symbols_.function_at(ends.second).name) &&
        !is_allocator(symbols_.function_at(ends.first).name))
      function_at(ends.first, profile).allocations += count;
  }
  // One call is a difference, in which a warmer cache can make a small count negative.
  const Costs total = execution.total();
  profile.counts = {std::max(total.instructions, 0.0), std::max(total.accesses, 0.0),
                    std::max(total.cache_misses, 0.0), std::max(total.mispredictions, 0.0)};
}

bool Profiler::add_code(const Observation& sampled, const Execution& execution,
                        results::Profile& profile) {
  const std::map<Address, double> shares = shares_of_places(sampled);
  std::map<Address, double> executions;
  for (const auto& [address, costs] : execution.costs)
    executions[by_file_name(address)] = costs.instructions;
  std::multimap<double, Address, std::greater<>> places;
  double unseen_share = 0;
  for (const auto& [address, share] : shares) {
    places.emplace(share, address);
    if (!results::is_of_the_system(address.file) && !executions.contains(by_file_name(address)))
      unseen_share += share;
  }
  std::map<std::string, std::string> files;  // Each function's code is of one file.
  for (std::size_t read = 0; const auto& [share, address] : places) {
    std::vector<results::Instruction>& code = function_at(address, profile).code;
    const auto has = [&code](std::uint64_t offset) {
      return std::ranges::binary_search(code, offset, {}, &results::Instruction::address);
    };
    if (files.emplace(symbols_.function_at(address).name, address.file).first->second !=
            address.file ||
        has(address.offset) || read++ >= kMostPlaces)
      continue;
    std::vector<results::Instruction> more;
    for (results::Instruction one : symbols_.binary_of(address.file).code_around(address.offset)) {
      const Address place{address.file, one.address};
      one.share = shares.contains(place) ? shares.at(place) : 0;
      one.executions = executions[by_file_name(place)];
      if (!has(one.address)) more.push_back(one);
    }
    code.insert(code.end(), more.begin(), more.end());
    std::ranges::sort(code, {}, &results::Instruction::address);
  }
  return unseen_share < 0.2;
}

results::Profile Profiler::profile(const Case& c, const std::string& title, double seconds,
                                   bool simulates, Values& caveats) {
  symbols_.set_case(title);
  const auto note = [&](const std::string& lacking, const std::string& reason) {
    const std::string text = "There are no " + lacking + ": " + reason + '.';
    if (!reason.empty() && !contains(caveats, text)) caveats.push_back(text);
    return reason.empty();
  };
  results::Profile profile = made_;
  const Observation heap = build_.observe(c, Instrument::kHeap);
  if (note("counts of allocations", heap.outcome.reason)) profile.allocations = heap.allocations;
  profile.allocated_bytes = heap.allocated_bytes;
  profile.peak_bytes = heap.peak_bytes;

  const Observation sampled = build_.observe(c, Instrument::kSampler, seconds);
  note("profiles", sampled.outcome.reason);
  note("names of functions, and no disassembly", lack_of("objdump"));
  profile.threads = std::max(sampled.threads, sampled.outcome.trial.candidate.threads);
  profile.route = sampled.outcome.route;
  profile.page_faults = sampled.page_faults;
  profile.denormal_share = sampled.denormal_share;
  profile.hardware = sampled.hardware;
  if (sampled.has_partial_counts)
    note("hardware counts",
         "the counters ran on only one kind of core, or for only a part of the time");
  if (!sampled.python_version.empty()) profile.versions["Python"] = sampled.python_version;
  add_stacks(sampled, profile);

  constexpr const char* kCounts = "exact counts of instructions";
  simulates = simulates && note(kCounts, lack_of("valgrind")) && note(kCounts, lack_of("objcopy"));
  const Observation simulated =
      simulates ? build_.observe(c, Instrument::kSimulator) : Observation();
  const bool ran_the_same = add_code(sampled, simulated.execution, profile);
  if (simulates && note(kCounts, simulated.outcome.reason) &&
      note(kCounts, ran_the_same ? "" : "Valgrind ran other code than this processor does"))
    add_counts(simulated.execution, profile);
  return profile;
}

}  // namespace opbench::harness
