#pragma once

namespace opbench::harness {

// Returns the time of a fixed loop, which no setting changes. So it shows the machine's own speed.
double yardstick_ns();

}  // namespace opbench::harness
