#include "harness/subjects/program/instruction.h"

#include <Zydis/Zydis.h>

#include <boost/container_hash/hash.hpp>

namespace opbench::harness {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

std::uint64_t hash_of(std::initializer_list<std::uint64_t> values) {
  return boost::hash_range(values.begin(), values.end());
}

class Instruction {
 public:
  Instruction(const Tracee& tracee, std::uint64_t address) : tracee_(&tracee), address_(address) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    const std::span<const std::uint8_t> code = tracee.code_at(address);
    if (!ZYAN_SUCCESS(
            ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &head_, operands_.data())))
      head_ = {};
  }

  std::size_t length() const { return head_.length; }
  std::uint64_t end() const { return address_ + length(); }
  ZydisMnemonic mnemonic() const { return head_.mnemonic; }
  std::span<const ZydisDecodedOperand> operands() const {
    return std::span(operands_).first(head_.operand_count_visible);
  }

  bool is_padding() const { return mnemonic() == ZYDIS_MNEMONIC_NOP; }
  bool closes_loop() const {
    return head_.meta.category == ZYDIS_CATEGORY_COND_BR && operands_[0].imm.value.s < 0;
  }

  // Returns the instruction that follows in the same function, where that is certain.
  std::optional<Instruction> next() const {
    const ZydisInstructionCategory kind = head_.meta.category;
    if (kind == ZYDIS_CATEGORY_RET || kind == ZYDIS_CATEGORY_CALL ||
        kind == ZYDIS_CATEGORY_UNCOND_BR)
      return std::nullopt;
    Instruction following(*tracee_, end());
    while (following.is_padding()) following = Instruction(*tracee_, following.end());
    return following;
  }

  std::uint64_t shape() const {
    std::uint64_t hash = hash_of({mnemonic(), head_.attributes & ZYDIS_ATTRIB_HAS_LOCK});
    for (const ZydisDecodedOperand& operand : operands()) hash = hash_of({hash, shape_of(operand)});
    return hash;
  }

 private:
  std::uint64_t shape_of(const ZydisDecodedOperand& operand) const {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return operand.reg.value;
    if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
      return operand.imm.is_relative != 0 ? 0 : tracee_->without_address(operand.imm.value.u);
    const ZydisDecodedOperandMem& memory = operand.mem;
    const bool is_place = memory.base == ZYDIS_REGISTER_RIP || memory.segment == ZYDIS_REGISTER_FS;
    const auto offset = static_cast<std::uint64_t>(memory.disp.value);
    return hash_of({operand.size, memory.base, memory.index, memory.scale,
                    is_place ? 0 : tracee_->without_address(offset)});
  }

  const Tracee* tracee_;
  std::uint64_t address_;
  ZydisDecodedInstruction head_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
};

// This reads the operands of an instruction that has not run yet.
struct OperandReader {
  const Tracee& tracee;
  const user_regs_struct& registers;
  std::uint64_t next_address;

  std::uint64_t value_of(ZydisRegister name) const {
    if (name == ZYDIS_REGISTER_RIP) return next_address;
    const user_regs_struct& r = registers;
    const std::array all{r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi,
                         r.r8,  r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
    const auto index = static_cast<std::size_t>(
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) - ZYDIS_REGISTER_RAX);
    const bool is_high_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    return index < all.size() ? all[index] >> (is_high_byte ? 8 : 0) : 0;
  }

  std::uint64_t address_of(const ZydisDecodedOperandMem& memory) const {
    return (memory.segment == ZYDIS_REGISTER_FS ? registers.fs_base : 0) + value_of(memory.base) +
           value_of(memory.index) * memory.scale + static_cast<std::uint64_t>(memory.disp.value);
  }

  std::uint64_t value_of(const ZydisDecodedOperand& operand) const {
    if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) return operand.imm.value.u;
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
      return tracee.read(address_of(operand.mem), operand.size / 8);
    const std::uint64_t whole = value_of(operand.reg.value);
    return operand.size < 64 ? whole & ((std::uint64_t{1} << operand.size) - 1) : whole;
  }
};

// The same code does more work if its bounds differ, and those pass through comparisons and
// counters. Two addresses say something only by their distance, and only if they are the ends of
// one array.
std::optional<std::uint64_t> steering_value(const Instruction& now, const OperandReader& reader) {
  const ZydisMnemonic mnemonic = now.mnemonic();
  constexpr std::array kSteering{ZYDIS_MNEMONIC_CMP, ZYDIS_MNEMONIC_SUB, ZYDIS_MNEMONIC_TEST,
                                 ZYDIS_MNEMONIC_ADD, ZYDIS_MNEMONIC_INC, ZYDIS_MNEMONIC_DEC};
  if (std::ranges::count(kSteering, mnemonic) == 0) return std::nullopt;
  const Tracee& tracee = reader.tracee;
  const std::uint64_t a = reader.value_of(now.operands().front());
  const std::uint64_t b = reader.value_of(now.operands().back());
  const bool is_distance = tracee.is_address(a) && tracee.is_address(b) &&
                           (mnemonic == ZYDIS_MNEMONIC_SUB ||
                            (mnemonic == ZYDIS_MNEMONIC_CMP && now.next()->closes_loop()));
  return is_distance ? a - b : hash_of({tracee.without_address(a), tracee.without_address(b)});
}

}  // namespace

Step describe_step(const Tracee& tracee, const user_regs_struct& registers) {
  const Instruction now(tracee, registers.rip);
  if (now.length() == 0) throw ProgramFault("it has an instruction that cannot be decoded");
  if (now.is_padding()) return {now.length()};
  // With its successor, an instruction's hash also holds the order of the code.
  const std::optional<Instruction> next = now.next();
  const std::uint64_t shape = hash_of({now.shape(), next ? next->shape() : 0});
  Step step{now.length(), {shape}, {hash_of({shape, registers.rip % kPageBytes})}};

  const OperandReader reader{tracee, registers, now.end()};
  if (const auto value = steering_value(now, reader)) step.work.push_back(hash_of({shape, *value}));
  // Static data are constants, settings, and the addresses of the system's functions.
  for (const ZydisDecodedOperand& operand : now.operands()) {
    if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || operand.mem.base != ZYDIS_REGISTER_RIP)
      continue;
    const std::uint64_t address = reader.address_of(operand.mem);
    step.places.push_back(hash_of({shape, address % kPageBytes, 1}));
    const std::size_t size =
        (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 ? operand.size / 8 : 0;
    for (std::size_t i = 0; i < size; i += 8)
      step.work.push_back(
          hash_of({shape, i, tracee.without_address(tracee.read(address + i, size - i))}));
  }
  return step;
}

}  // namespace opbench::harness
