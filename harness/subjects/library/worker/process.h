#pragma once

#include <memory>

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The process measures in workers. A crash or a hang costs only the case or baseline at fault.
std::unique_ptr<Process> open_worker_process(const BuildFile& library,
                                             const ProcessOptions& options);

}  // namespace opbench::harness
