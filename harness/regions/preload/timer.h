#pragma once

#include "harness/regions/table.h"

namespace opbench::harness::preload {

// It is null in a descendant of the audited process, whose regions all pass unchanged.
extern RegionTable* table;

double now_ns();

// Counts a step of a program whose timer is followed. It first waits if the turn is over.
void take_step();

}  // namespace opbench::harness::preload
