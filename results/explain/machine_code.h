#pragma once

#include <span>

#include "results/explanation.h"

// These functions read objdump's text, for x86-64 and aarch64.
namespace opbench::results {

using Code = std::span<const Instruction>;

std::string mnemonic_of(const Instruction& instruction);

// Returns the bits of the widest vector that the code works on, or 0 for scalar code.
int vector_bits(Code code);

// Returns the floating-point operations that the code executed, counting every lane.
double arithmetic_of(Code code);

// Returns the shortest loop that has half of the code's samples. Failing that, it returns the loop
// with the most, or all of the code if no loop has a tenth.
Code hot_loop(Code code);
bool is_loop(Code code);

// Returns text like "640 bytes" if an x86-64 loop steps through memory by far more than it touches.
// Otherwise the text is empty.
std::string wide_stride_of(Code loop);

// Divides the code's share of the samples by the vector width of the innermost loop around each.
std::map<int, double> shares_by_width(Code code);

// Returns the text with labels for jumps, and without any other address.
Values without_addresses(Code code);

}  // namespace opbench::results
