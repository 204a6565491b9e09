#include "results/judge/inputs.h"

#include <filesystem>
#include <ranges>

#include <fmt/format.h>

namespace opbench::results {
namespace {

std::ptrdiff_t common_ending(const std::string& a, const std::string& b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

std::set<std::string> contents_of(const Inputs& inputs) {
  std::set<std::string> hashes;
  for (const Input& input : inputs) hashes.insert(input.hash);
  return hashes;
}

}  // namespace

Inputs with_moved_inputs(Inputs recorded, const Inputs& now) {
  std::multimap<std::filesystem::path, std::string> added;
  for (const Input& input : now) {
    if (find_input(recorded, input.path) == nullptr)
      added.emplace(std::filesystem::path(input.path).filename(), input.path);
  }
  // Only a match that is the best for both is taken, since many packages have an __init__.py.
  std::map<std::string, Input> claims;
  for (const Input& input : recorded) {
    const auto [first, last] = added.equal_range(std::filesystem::path(input.path).filename());
    if (first == last || find_input(now, input.path) != nullptr) continue;
    const auto likeness = [&](const auto& one) { return common_ending(one.second, input.path); };
    const auto best = std::ranges::max_element(first, last, {}, likeness);
    Input& rival = claims[best->second];
    if (common_ending(best->second, rival.path) < likeness(*best)) rival = input;
  }
  for (const auto& [path, input] : claims) recorded.push_back({path, input.kind, input.hash});
  std::ranges::sort(recorded, {}, &Input::path);
  return recorded;
}

bool have_same_contents(const Inputs& first, const Inputs& second) {
  return contents_of(first) == contents_of(second);
}

// A file that has only been renamed is known by its contents. What the system brings is used at
// need, as a compiler is when a cache is empty, so it may come and go.
BlindSpot compare_inputs(const Reference& reference, const Inputs& now,
                         const std::set<std::string>& gone) {
  std::vector<std::pair<const Input*, const char*>> changes;
  const std::set<std::string> known = contents_of(reference.inputs);
  for (const Input& input : now) {
    if (const Input* old = find_input(reference.inputs, input.path)) {
      if (old->hash != input.hash) changes.emplace_back(&input, "changed");
    } else if (reference.run != 0 && !known.contains(input.hash) && !is_of_the_system(input.path)) {
      changes.emplace_back(&input, "is new");
    }
  }
  const std::set<std::string> used = contents_of(now);
  for (const Input& old : reference.inputs) {
    if (gone.contains(old.path) && !used.contains(old.hash) && !is_of_the_system(old.path))
      changes.emplace_back(&old, "is gone");
  }
  if (changes.empty()) return {};
  const auto [input, how] = changes[0];
  const std::string more =
      changes.size() == 1 ? ""
                          : fmt::format(", and {} more of its files differ", changes.size() - 1);
  if (reference.run == 0) return {"both sides use " + input->path + more, Gap::kDependency};
  return {fmt::format("{} {} since run {}{}", input->path, how, reference.run, more),
          input->kind == Input::Kind::kData ? Gap::kData : Gap::kDependency};
}

}  // namespace opbench::results
