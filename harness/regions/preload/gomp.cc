// Code from GCC starts its regions through these functions, which LLVM's and Intel's runtimes offer
// too. It passes a false `if` clause as a team of one.

#include <type_traits>

#include "harness/regions/preload/visit.h"

namespace opbench::harness::preload {
namespace {

using Body = void (*)(void*);

template <class Fork>
struct GompSite : LocalSite {
  GompSite(const void* body, const void* caller, const char* entry)
      : LocalSite(body, caller, entry, nullptr), fork(runtime.find<Fork>(entry)) {}

  Fork* fork;
};

// The runtime reads the first word of a region's data if it has task reductions, so that must stay.
struct Counted {
  void* first_word;
  Visit& visit;
  Body body;
  void* data;
};

void run_counted(void* pointer) {
  const Counted& counted = *static_cast<Counted*>(pointer);
  counted.visit.count_team();
  counted.body(counted.data);
}

// The entries with further arguments also set up a loop or sections, which needs a team.
template <class Result, class... Rest>
Result run_region(const char* entry, const void* caller, Body body, void* data, unsigned threads,
                  Rest... rest) {
  static ByAddress<GompSite<Result(Body, void*, unsigned, Rest...)>> sites;
  const auto* key = reinterpret_cast<const void*>(body);
  const auto& site = sites.get(key, key, caller, entry);
  Visit visit(site, static_cast<int>(threads));
  constexpr bool kHasReductions = !std::is_void_v<Result>;
  if constexpr (sizeof...(Rest) == 1 && !kHasReductions) {
    if (visit.may_run_directly()) return body(data);
  }
  threads = static_cast<unsigned>(visit.threads());
  if (!visit.is_counted()) return site.fork(body, data, threads, rest...);
  Counted counted{kHasReductions ? *static_cast<void**>(data) : nullptr, visit, body, data};
  return site.fork(run_counted, &counted, threads, rest...);
}

}  // namespace

#pragma GCC visibility push(default)

#define OPBENCH_RUN_REGION(Result, ...) \
  run_region<Result>(__func__, __builtin_return_address(0), body, data, threads, __VA_ARGS__)

#define OPBENCH_CHUNKED_LOOP(schedule)                                                    \
  void GOMP_parallel_loop_##schedule(Body body, void* data, unsigned threads, long begin, \
                                     long end, long step, long chunk, unsigned flags) {   \
    OPBENCH_RUN_REGION(void, begin, end, step, chunk, flags);                             \
  }

#define OPBENCH_RUNTIME_LOOP(schedule)                                                    \
  void GOMP_parallel_loop_##schedule(Body body, void* data, unsigned threads, long begin, \
                                     long end, long step, unsigned flags) {               \
    OPBENCH_RUN_REGION(void, begin, end, step, flags);                                    \
  }

extern "C" {

void GOMP_parallel(Body body, void* data, unsigned threads, unsigned flags) {
  OPBENCH_RUN_REGION(void, flags);
}

unsigned GOMP_parallel_reductions(Body body, void* data, unsigned threads, unsigned flags) {
  return OPBENCH_RUN_REGION(unsigned, flags);
}

void GOMP_parallel_sections(Body body, void* data, unsigned threads, unsigned count,
                            unsigned flags) {
  OPBENCH_RUN_REGION(void, count, flags);
}

OPBENCH_CHUNKED_LOOP(static)
OPBENCH_CHUNKED_LOOP(dynamic)
OPBENCH_CHUNKED_LOOP(guided)
OPBENCH_CHUNKED_LOOP(nonmonotonic_dynamic)
OPBENCH_CHUNKED_LOOP(nonmonotonic_guided)
OPBENCH_RUNTIME_LOOP(runtime)
OPBENCH_RUNTIME_LOOP(nonmonotonic_runtime)
OPBENCH_RUNTIME_LOOP(maybe_nonmonotonic_runtime)
}

#pragma GCC visibility pop

}  // namespace opbench::harness::preload
