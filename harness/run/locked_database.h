#pragma once

#include <filesystem>
#include <functional>

#include "harness/plan/plan.h"
#include "harness/system/interrupt.h"
#include "results/store/lock.h"

namespace opbench::harness {

// Only this process may measure into a locked database. While it is open, Ctrl-C and SIGTERM wait
// for check_interrupts(), and so never cut a transaction short.
class LockedDatabase {
 public:
  // Waits while another process holds the lock, and says which one that is.
  LockedDatabase(const std::filesystem::path& file, Say say,
                 Database::Access access = Database::Access::kWrite);

  Database& database() { return database_; }

  // Runs `work` in a transaction. Returns false if another program is using the file just now.
  bool try_to_store(const std::function<void()>& work);
  // Runs `work` in a transaction, and waits for the file as long as that takes.
  void store(const std::function<void()>& work);

 private:
  void wait_until(const std::function<bool()>& succeeds);

  Say say_;
  Database database_;
  results::WriterLock lock_;
  DeferredInterrupts deferred_;
};

}  // namespace opbench::harness
