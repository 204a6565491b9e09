#pragma once

#include <malloc.h>

#include <cstdlib>

#include <gtest/gtest.h>

#include "harness/run/locked_database.h"
#include "results/testing/scratch.h"

// The model tests share this. OPBENCH_MODEL_SEED=N plays that one sequence, and
// OPBENCH_MODEL_SEQUENCES=N plays more.
namespace opbench::harness {

// This database is reused, since compiling its statements takes longer than a scripted night.
class Reused : public LockedDatabase {
 public:
  explicit Reused(const std::filesystem::path& file)
      : LockedDatabase(file, [](const std::string& /*text*/) {}) {
    database().script(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY");
    for (results::Rows rows =
             database().query("SELECT name FROM sqlite_schema WHERE type = 'table'");
         rows.next();)
      tables_.push_back(rows.get<std::string>());
  }

  std::filesystem::path archive() {
    return std::filesystem::path(database().file()) += ".libraries";
  }

  Reused& emptied() {
    std::filesystem::remove_all(archive());
    database().transaction([&] {
      database().run("PRAGMA defer_foreign_keys = ON");
      for (const std::string& table : tables_) database().run("DELETE FROM " + table);
    });
    return *this;
  }

 private:
  std::vector<std::string> tables_;
};

struct Databases {
  std::filesystem::path folder;
  Reused history{folder / "history.db"};
  Reused other{folder / "other.db"};
};

inline unsigned number_in(const char* variable, unsigned otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

// The sequences are dealt out to parts, which can run side by side.
inline constexpr unsigned kParts = 4;

// Plays one part's sequences. Returns false if only one was asked for.
template <class Sequence, class Seen>
bool play_sequences(unsigned part, unsigned count, Seen& seen) {
  // The files stay in memory, since every night archives and syncs.
  const results::Scratch scratch("/dev/shm/");
  setenv("TMPDIR", "/dev/shm", 1);
  Databases databases{scratch.path()};
  // SQLite takes and frees memory for each statement, which should not cost a system call.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  const unsigned only = number_in("OPBENCH_MODEL_SEED", 0);
  const unsigned last = only > 0 ? only : number_in("OPBENCH_MODEL_SEQUENCES", count);
  for (unsigned seed = std::max(only, 1U); seed <= last; ++seed) {
    if (seed % kParts != part) continue;
    Sequence sequence(databases, seed, seen);
    EXPECT_NO_THROW(sequence.play());
    if (!testing::Test::HasFailure()) continue;
    ADD_FAILURE() << sequence.story() << "replay with OPBENCH_MODEL_SEED=" << seed;
    return false;
  }
  return only == 0;
}

}  // namespace opbench::harness
