#include "harness/subjects/program/traps.h"

#include "harness/code/difference.h"
#include "harness/pairing/window.h"
#include "harness/subjects/executable.h"
#include "harness/subjects/program/fresh.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {

Executable trapped_copy(const Executable& program, const BuildFile& baseline, Copies& copies) {
  Executable copy = copy_of(program, program.file, copies);
  write_trapped(baseline, program.file, copy.file.path);
  copy.options.dumps_core = false;
  return copy;
}

bool survives_traps(const Executable& trapped, const Benchmark& benchmark) try {
  FreshArm arm(trapped, benchmark);
  Window window(results::kFirstWindowNs, false, steady_ns);
  arm.prepare(0);
  arm.advance(window, {});
  return true;
} catch (const Failure&) {
  return false;
}

}  // namespace opbench::harness
