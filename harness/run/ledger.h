#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/system/interrupt.h"
#include "results/store/lock.h"
#include "results/store/sqlite.h"

namespace opbench::harness {

using Say = std::function<void(const std::string&)>;

// A database that this process alone may measure into. While it is open, Ctrl-C and SIGTERM wait
// for check_interrupts(), and so never cut a transaction short.
class Ledger {
 public:
  // Waits for any other, and says for whom.
  Ledger(const std::filesystem::path& file, Say say,
         results::Database::Access access = results::Database::Access::kWrite);

  results::Database& database() { return database_; }

  // A transaction, unless another program is in the middle of using the file.
  bool try_to_store(const std::function<void()>& work);
  // A transaction, however long that takes.
  void store(const std::function<void()>& work);

 private:
  void wait_until(const std::function<bool()>& succeeds);

  Say say_;
  results::Database database_;
  results::WriterLock lock_;
  DeferredInterrupts deferred_;
};

}  // namespace opbench::harness
