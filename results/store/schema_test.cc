#include "results/store/schema.h"

#include <vector>

#include <gmock/gmock.h>

#include "results/error.h"
#include "results/testing/scratch.h"

namespace opbench::results {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
constexpr auto kWrite = Database::Access::kWrite;

class Schema : public testing::Test {
 protected:
  void expect_refused(const std::string& reason) const {
    const std::string before = contents(file);
    EXPECT_THAT([&] { check_database(file); }, ThrowsMessage<InputError>(HasSubstr(reason)));
    EXPECT_THAT([&] { open_migrated(file, kWrite); }, ThrowsMessage<InputError>(HasSubstr(reason)));
    EXPECT_EQ(contents(file), before);
  }

  Scratch scratch;
  std::filesystem::path file = scratch / "db";
  std::vector<std::string_view> steps{migrations().begin(), migrations().end()};
};

TEST_F(Schema, RefusesOtherFilesUntouched) {
  for (const char* text : {"x", "name,time\nrelu,41\n"}) {
    scratch.write("db", text);
    expect_refused("not an opbench database");
  }
  std::filesystem::remove(file);
  Database(file, kWrite).script("CREATE TABLE theirs (x)");
  expect_refused("not an opbench database");
}

TEST_F(Schema, RefusesANewerVersionUntouched) {
  steps.emplace_back("CREATE TABLE later (x)");
  open_migrated(file, kWrite, steps);
  expect_refused("upgrade opbench");
}

TEST_F(Schema, MigratesWholeOrNotAtAll) {
  open_migrated(file, kWrite).script("INSERT INTO machine VALUES (1, 'kept', '', '', 1, NULL)");
  const std::string before = contents(file);
  steps.insert(steps.end(), {"ALTER TABLE machine ADD note DEFAULT '!'", "not SQL"});
  EXPECT_THROW(open_migrated(file, kWrite, steps), std::runtime_error);
  EXPECT_EQ(contents(file), before);
  steps.pop_back();
  EXPECT_EQ(
      open_migrated(file, kWrite, steps).value<std::string>("SELECT kind || note FROM machine"),
      "kept!");
}

TEST_F(Schema, ReadingMakesNoFileAndWritingTakesAnEmptyOne) {
  EXPECT_THROW(open_migrated(file, Database::Access::kRead), InputError);
  EXPECT_FALSE(std::filesystem::exists(file));
  scratch.write("db", "");
  EXPECT_EQ(open_migrated(file, kWrite).value<int>("SELECT count(*) FROM runs"), 0);
}

}  // namespace
}  // namespace opbench::results
