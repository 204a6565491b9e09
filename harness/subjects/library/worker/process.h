#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The process measures in workers. A crash or a hang costs only the case or baseline at fault.
std::unique_ptr<Process> open_worker_process(const BuildFile& library,
                                             const ProcessOptions& options);

// The options must have a probe. One worker serves every case, until it is lost.
std::unique_ptr<Caller> open_worker_caller(const BuildFile& library, const ProcessOptions& options);

}  // namespace opbench::harness
