#include "harness/run/locked_database.h"

#include <thread>

#include <fmt/format.h>

#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

// New readers are kept out while a commit waits for the old ones, so it must not wait long.
constexpr std::chrono::milliseconds kMoment(100);

}  // namespace

LockedDatabase::LockedDatabase(const std::filesystem::path& file, Say say, Database::Access access)
    : say_(std::move(say)), database_(open_database(file, access)), lock_(file) {
  wait_until([&] { return lock_.try_take(); });
}

bool LockedDatabase::try_to_store(const std::function<void()>& work) {
  bool stored = true;
  database_.set_patience(kMoment);
  try {
    database_.transaction(work);
  } catch (const results::Busy&) {
    stored = false;
  }
  database_.set_patience(Database::kPatience);
  return stored;
}

void LockedDatabase::store(const std::function<void()>& work) {
  wait_until([&] { return try_to_store(work); });
}

void LockedDatabase::wait_until(const std::function<bool()>& succeeds) {
  for (bool has_said = false; !succeeds(); has_said = true) {
    if (!has_said)
      say_(fmt::format("waiting for {}, which is using {}", lock_.holder(),
                       database_.file().string()));
    std::this_thread::sleep_for(2 * kMoment);
    check_interrupts();
  }
}

}  // namespace opbench::harness
