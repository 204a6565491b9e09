#pragma once

namespace opbench::harness {

// The life of a worker process: loads a library, then carries out orders until the program is gone.
int serve();

}  // namespace opbench::harness
