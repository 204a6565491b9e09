#include "results/judge/renames.h"

#include <array>
#include <cctype>
#include <numeric>
#include <set>

#include "results/judge/coverage.h"

namespace opbench::results {
namespace {

// One letter tells short names apart, such as relu and gelu.
constexpr std::size_t kLettersToMisspell = 5;
// Where this many names share a key none is clearly the most alike, and comparing them all is slow.
constexpr std::ptrdiff_t kMostNamesOfAKey = 64;

struct FamilyMember {
  const Case* id;
  std::string settings;  // Google Benchmark adds these to a name, such as "/real_time".
};

struct Family {
  std::map<std::string, std::vector<FamilyMember>> by_arguments;
  Values words;
  std::string letters;  // These are the words in a row.
  std::set<Family*> alike;
  bool is_open = true;  // It has no match yet, and is not torn between several.
  bool is_matched = false;
};

using Families = std::map<std::string, Family>;

bool is_numeral(char c) { return c >= '0' && c <= '9'; }

// The number of threads is an argument, since it changes the work.
bool is_timing_setting(const std::string& part) {
  static const Values settings{"real_time", "process_time",     "manual_time", "iterations:",
                               "min_time:", "min_warmup_time:", "repeats:"};
  const std::size_t colon = part.find(':');
  return contains(settings, colon == std::string::npos ? part : part.substr(0, colon + 1));
}

// "BM_SortInts" has the words "sort" and "ints".
Values words_of_family(const std::string& name) {
  Values words{""};
  for (unsigned char previous = 0; const char letter : name) {
    const auto c = static_cast<unsigned char>(letter);
    const bool is_of_a_word = std::isalnum(c) != 0 || c > 127;
    const bool is_hump = std::isupper(c) != 0 && std::islower(previous) != 0;
    if (!is_of_a_word || is_hump) words.emplace_back();
    if (is_of_a_word) words.back() += static_cast<char>(std::tolower(c));
    previous = c;
  }
  std::erase(words, "");
  if (words.size() > 1 && contains({"bm", "bench", "benchmark", "test", "time"}, words[0]))
    words.erase(words.begin());
  return words;
}

std::string letters_of(std::span<const std::string> words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

void add_benchmark(const Case& c, Families& families) {
  std::string name = with_metric(c, "time").name;
  // The second benchmark of a name ends in " #2".
  const std::size_t mark = std::min(name.rfind(" #"), name.size());
  std::string arguments = '\n' + metric_of(c.params) + name.substr(mark);
  name.resize(mark);
  const Values parts = split(name, "/");
  if (parts.empty()) return;
  std::string settings;
  for (const std::string& part : std::span(parts).subspan(1))
    (is_timing_setting(part) ? settings : arguments) += '/' + part;
  families[parts[0]].by_arguments[arguments].push_back({&c, settings});
}

Families families_of(const std::vector<Case>& cases) {
  Families families;
  for (const Case& c : cases) {
    if (c.params.empty()) {
      add_benchmark(c, families);
    } else {
      families[c.params["op"]].by_arguments[case_name(c.params.with("op", ""))].push_back({&c, ""});
    }
  }
  for (auto& [name, family] : families) {
    family.words = words_of_family(name);
    family.letters = letters_of(family.words);
  }
  return families;
}

Values whole_name(const Family& family) { return {family.letters}; }

Values without_a_letter(const Family& family) {
  if (family.letters.size() < kLettersToMisspell) return {};
  Values keys{family.letters};
  for (std::size_t i = 0; i < family.letters.size(); ++i) {
    if (!is_numeral(family.letters[i])) keys.emplace_back(family.letters).erase(i, 1);
  }
  return keys;
}

Values without_outer_words(const Family& family) {
  const std::span words(family.words);
  Values keys;
  for (std::size_t count = 1; count < words.size(); ++count)
    keys.insert(keys.end(), {letters_of(words.first(count)), letters_of(words.last(count))});
  return keys;
}

Values without_first_word(const Family& family) {
  if (family.words.size() < 2) return {};
  return {letters_of(std::span(family.words).subspan(1))};
}

// Returns whether one letter was added, dropped or replaced, or two neighbours were swapped.
bool differ_by_one_edit(std::string_view a, std::string_view b) {
  const auto drop_common_start = [](std::string& x, std::string& y) {
    const auto count = static_cast<std::size_t>(std::ranges::mismatch(x, y).in1 - x.begin());
    for (std::string* text : {&x, &y}) std::ranges::reverse(text->erase(0, count));
  };
  std::string x(a);
  std::string y(b);
  drop_common_start(x, y);
  drop_common_start(x, y);
  return (x.size() <= 1 && y.size() <= 1) || (x.size() == 2 && y == std::string{x[1], x[0]});
}

// Two names are alike if one seeks a key that the other offers. That spares comparing all pairs.
struct Likeness {
  Values (*sought)(const Family&);
  Values (*offered)(const Family&);
  bool is_one_edit = false;
  bool is_guessed = false;
};

// The closest comes first. A replaced first word may be all that tells two benchmarks apart.
constexpr std::array kLikenesses{
    Likeness{whole_name, whole_name},
    Likeness{.sought = without_a_letter, .offered = without_a_letter, .is_one_edit = true},
    Likeness{without_outer_words, whole_name},
    Likeness{.sought = without_first_word, .offered = without_first_word, .is_guessed = true}};

bool share_arguments(const Family& a, const Family& b) {
  if (a.by_arguments.size() > b.by_arguments.size()) return share_arguments(b, a);
  return std::ranges::any_of(
      a.by_arguments, [&](const auto& entry) { return b.by_arguments.contains(entry.first); });
}

void link_alike(Families& seekers, Families& others, const Likeness& likeness) {
  using Offer = std::pair<std::size_t, Family*>;
  const std::hash<std::string> hash;
  std::vector<Offer> offers;
  for (auto& [name, family] : others) {
    if (!family.is_open || family.letters.empty()) continue;
    for (const std::string& key : likeness.offered(family)) offers.emplace_back(hash(key), &family);
  }
  std::ranges::sort(offers, {}, &Offer::first);
  for (auto& [name, family] : seekers) {
    if (!family.is_open) continue;
    for (const std::string& key : likeness.sought(family)) {
      const auto [first, last] =
          std::equal_range(offers.begin(), offers.end(), Offer(hash(key), nullptr),
                           [](const Offer& a, const Offer& b) { return a.first < b.first; });
      if (last - first > kMostNamesOfAKey) continue;
      for (auto offer = first; offer != last; ++offer) {
        Family& other = *offer->second;
        if ((likeness.is_one_edit && !differ_by_one_edit(family.letters, other.letters)) ||
            !share_arguments(family, other))
          continue;
        family.alike.insert(&other);
        other.alike.insert(&family);
      }
    }
  }
}

// The keys point into the added cases, so they keep their order.
using RenamesByCase = std::map<const Case*, Rename>;

// Where cases differ only in their settings, each must keep its own.
void match_families(Family& from, Family& to, bool is_guessed, RenamesByCase& renames) {
  from.is_open = to.is_open = false;
  from.is_matched = to.is_matched = true;
  for (const auto& [arguments, added] : to.by_arguments) {
    const auto gone = from.by_arguments.find(arguments);
    if (gone == from.by_arguments.end()) continue;
    const bool is_alone = added.size() == 1 && gone->second.size() == 1;
    for (const FamilyMember& now : added) {
      for (const FamilyMember& before : gone->second) {
        if ((is_alone || now.settings == before.settings) && now.id->name != before.id->name)
          renames[now.id] = {*before.id, *now.id, is_guessed};
      }
    }
  }
}

void match_by_likeness(Families& gone, Families& added, const Likeness& likeness,
                       RenamesByCase& renames) {
  link_alike(gone, added, likeness);
  if (likeness.sought != likeness.offered) link_alike(added, gone, likeness);
  for (auto& [name, family] : gone) {
    if (family.is_open && family.alike.size() == 1 && (*family.alike.begin())->alike.size() == 1)
      match_families(family, **family.alike.begin(), likeness.is_guessed, renames);
  }
  for (Families* side : {&gone, &added}) {
    for (auto& [name, family] : *side) family.is_open = family.is_open && family.alike.empty();
  }
}

std::map<Values, std::vector<Family*>> unmatched_by_arguments(Families& families) {
  std::map<Values, std::vector<Family*>> found;
  for (auto& [name, family] : families) {
    if (family.is_matched) continue;
    Values all;
    for (const auto& entry : family.by_arguments) all.push_back(entry.first);
    found[all].push_back(&family);
  }
  return found;
}

void match_by_arguments(Families& gone, Families& added, RenamesByCase& renames) {
  const auto is_sole = [](const std::vector<Family*>& families) {
    return families.size() == 1 && families[0]->is_open;
  };
  auto before = unmatched_by_arguments(gone);
  for (const auto& [arguments, now] : unmatched_by_arguments(added)) {
    if (is_sole(now) && is_sole(before[arguments]))
      match_families(*before[arguments][0], *now[0], true, renames);
  }
}

}  // namespace

std::vector<Rename> find_renames(const std::vector<Case>& gone, const std::vector<Case>& added) {
  if (gone.empty() || added.empty()) return {};
  Families before = families_of(gone);
  Families now = families_of(added);
  RenamesByCase by_case;
  // A family that has kept its name has become no other, whatever its arguments are now.
  for (auto& [name, family] : before) {
    if (now.contains(name)) match_families(family, now.at(name), false, by_case);
  }
  for (const Likeness& likeness : kLikenesses) match_by_likeness(before, now, likeness, by_case);
  match_by_arguments(before, now, by_case);
  std::vector<Rename> renames;
  for (auto& entry : by_case) renames.push_back(std::move(entry.second));
  return renames;
}

std::optional<CaseResult> refute_guess(CaseResult& result, const Case& former) {
  if (result.verdict != Verdict::kFaster && shows_fixed(result, Evidence::kPaired))
    return std::nullopt;
  CaseResult missing =
      missing_case(former, result.baseline, "it is gone, unless it is now " + result.name);
  if (!result.value) return missing;
  result.verdict = Verdict::kNew;
  result.evidence = Evidence::kNone;
  result.gap = Gap::kNone;
  result.note = result.baseline = "";
  result.ratio.reset();
  result.baseline_value.reset();
  for (Trial& trial : result.trials) trial.baseline = {};
  return missing;
}

}  // namespace opbench::results
