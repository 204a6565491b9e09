// Code from Clang and from Intel's compilers starts its regions through these functions.

#include <algorithm>
#include <cstdarg>
#include <cstdlib>
#include <utility>

#include "harness/regions/preload/diversion.h"
#include "harness/regions/preload/visit.h"

namespace opbench::harness::preload {
namespace {

// This is the runtime's ident_t.
struct Location {
  std::array<std::int32_t, 4> flags;
  const char* source;
};

// A body takes its thread's two numbers, and then a word for each variable that it shares.
using Body = void (*)(int* thread, int* bound, ...);
using Mark = void(Location*, int thread);

constexpr const char* kFork = "__kmpc_fork_call";
constexpr const char* kEnd = "__kmpc_end_serialized_parallel";
constexpr std::size_t kFewWords = 12;
constexpr std::size_t kDivertedWords = 64;
constexpr std::size_t kMostWords = 512;

// A function that gets more arguments than it takes ignores the rest. So a few lengths serve all.
struct Words {
  explicit Words(void* only) : count(only != nullptr ? 1 : 0) {
    values[0] = only;
    pad();
  }
  Words(std::size_t number, va_list list) : count(number) {
    if (count > kMostWords) std::abort();
    for (std::size_t i = 0; i < count; ++i) values[i] = va_arg(list, void*);
    pad();
  }

  std::size_t length() const {
    return count <= kFewWords ? kFewWords : count <= kDivertedWords ? kDivertedWords : kMostWords;
  }
  void pad() { std::fill(values.data() + count, values.data() + length(), nullptr); }

  void pass_to(const auto& function) const {
    void* const* words = values.data();
    const auto pass = [&]<std::size_t... I>(std::index_sequence<I...>) { function(words[I]...); };
    if (length() == kFewWords) return pass(std::make_index_sequence<kFewWords>());
    if (length() == kDivertedWords) return pass(std::make_index_sequence<kDivertedWords>());
    pass(std::make_index_sequence<kMostWords>());
  }

  void run(Body body, int thread, int bound) const {
    pass_to([&](auto... words) { body(&thread, &bound, words...); });
  }

  std::size_t count;
  std::array<void*, kMostWords> values;
};

// A process can hold only one such runtime.
std::atomic<Mark*> end_serialized = nullptr;

struct KmpSite : LocalSite {
  KmpSite(const void* body, const void* caller, const Location* location)
      : LocalSite(body, caller, kFork, location == nullptr ? nullptr : location->source) {
    end_serialized = runtime.find<Mark>(kEnd);
  }

  void (*fork)(Location*, int, Body, ...) = runtime.find<void(Location*, int, Body, ...)>(kFork);
  Mark* serialize = runtime.find<Mark>("__kmpc_serialized_parallel");
  int (*thread_of)(Location*) = runtime.find<int(Location*)>("__kmpc_global_thread_num");
  void (*ask_for)(Location*, int,
                  int) = runtime.find<void(Location*, int, int)>("__kmpc_push_num_threads");
};

// This is where a region begins when its `if` clause is false.
struct SerialSite {
  SerialSite(const void* caller, const Location* location)
      : call(caller),
        site(call.body() != nullptr ? call.body() : caller, caller, location),
        is_in_runtime(site.runtime.holds(caller)) {}

  DirectCall call;
  KmpSite site;
  bool is_in_runtime;
};

struct SerialVisit : Visit {
  SerialVisit(const KmpSite& own, Location* place) : Visit(own, 1), site(own), location(place) {
    is_open_ended = true;
  }

  const KmpSite& site;
  Location* location;
  bool awaits_body = false;
  bool is_with_runtime = false;  // The runtime was told that it began, and must hear of its end.
};

// A `num_threads` clause comes before its region. It is held back, since it cannot be taken back.
thread_local int asked_threads = 0;

SerialVisit* open_visit() {
  Visit* visit = Visit::current();
  return visit != nullptr && visit->is_open_ended ? static_cast<SerialVisit*>(visit) : nullptr;
}

void run_counted(int* thread, int* bound, ...) {
  va_list list;
  va_start(list, bound);
  auto* visit = va_arg(list, Visit*);
  const auto body = va_arg(list, Body);
  const auto* words = va_arg(list, const Words*);
  va_end(list);
  visit->count_team();
  words->run(body, *thread, *bound);
}

void run_visit(const KmpSite& site, Location* location, Visit& visit, Body body,
               const Words& words) {
  if (visit.threads() == 1) {
    const int thread = site.thread_of(location);
    if (!visit.may_run_directly()) site.serialize(location, thread);
    words.run(body, thread, 0);
    if (!visit.may_run_directly()) end_serialized.load()(location, thread);
    return;
  }
  if (visit.threads() > 1) site.ask_for(location, site.thread_of(location), visit.threads());
  if (visit.is_counted()) return site.fork(location, 3, run_counted, &visit, body, &words);
  words.pass_to(
      [&](auto... all) { site.fork(location, static_cast<int>(words.count), body, all...); });
}

void run_region(const void* caller, Location* location, Body body, const Words& words) {
  static ByAddress<KmpSite> sites;
  const auto* key = reinterpret_cast<const void*>(body);
  const KmpSite& site = sites.get(key, key, caller, location);
  Visit visit(site, std::exchange(asked_threads, 0));
  run_visit(site, location, visit, body, words);
}

// A diverted call does not say how many words it has, so plenty are read from the stack.
void run_diverted(int* thread, Body body, ...) {
  va_list list;
  va_start(list, body);
  const Words words(kDivertedWords, list);
  va_end(list);
  SerialVisit* visit = open_visit();
  if (visit == nullptr || !std::exchange(visit->awaits_body, false))
    return words.run(body, *thread, 0);
  visit->is_open_ended = false;
  run_visit(visit->site, visit->location, *visit, body, words);
  visit->is_open_ended = true;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void __kmpc_push_num_threads(Location* /*location*/, int /*thread*/, int threads) {
  asked_threads = std::max(threads, 0);
}

void __kmpc_fork_call(Location* location, int count, Body body, ...) {
  va_list list;
  va_start(list, body);
  run_region(__builtin_return_address(0), location, body,
             Words(static_cast<std::size_t>(count), list));
  va_end(list);
}

void __kmpc_fork_call_if(Location* location, int /*count*/, Body body, int condition, void* word) {
  if (condition == 0) asked_threads = 1;
  run_region(__builtin_return_address(0), location, body, Words(word));
}

// The runtime calls these two itself, but only within a visit that is not open-ended.
void __kmpc_serialized_parallel(Location* location, int thread) {
  static ByAddress<SerialSite> sites;
  const void* caller = __builtin_return_address(0);
  auto& [call, site, is_in_runtime] = sites.get(caller, caller, location);
  if (is_in_runtime) return site.serialize(location, thread);
  asked_threads = 0;
  auto* visit = new SerialVisit(site, location);
  visit->awaits_body =
      visit->threads() != 1 && call.divert(reinterpret_cast<const void*>(&run_diverted));
  visit->is_with_runtime = !visit->awaits_body && !visit->may_run_directly();
  if (visit->is_with_runtime) site.serialize(location, thread);
}

void __kmpc_end_serialized_parallel(Location* location, int thread) {
  const SerialVisit* visit = open_visit();
  if (visit == nullptr || visit->is_with_runtime) end_serialized.load()(location, thread);
  delete visit;
}
}
#pragma GCC visibility pop

}  // namespace opbench::harness::preload
