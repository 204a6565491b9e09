#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The options must have a probe. One worker serves every case, until it is lost.
std::unique_ptr<Caller> open_worker_caller(const BuildFile& library, const ProcessOptions& options);

}  // namespace opbench::harness
