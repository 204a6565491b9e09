#include "opbench/ops/quota.h"

#include <unistd.h>

#include <fstream>

#include <gtest/gtest.h>

namespace opbench::ops {
namespace {

class QuotaFiles : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root); }

  void put(const std::string& file, const std::string& text) const {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  }

  std::filesystem::path root = testing::TempDir() + "opbench-quota-" + std::to_string(getpid());
};

TEST_F(QuotaFiles, TheTightestAncestorCountsInV2) {
  put("proc/self/cgroup", "0::/ci/job\n");
  put("sys/fs/cgroup/ci/cpu.max", "150000 100000\n");
  put("sys/fs/cgroup/ci/job/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/ci/job/memory.max", "1048576\n");
  EXPECT_EQ(read_quota(root).cpus, 1.5);
  EXPECT_EQ(read_quota(root).memory_bytes, 1048576);
}

TEST_F(QuotaFiles, V1IsReadAndMinusOneIsNoLimit) {
  put("proc/self/cgroup", "3:cpu,cpuacct:/docker/abc\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(read_quota(root).cpus, std::nullopt);
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(read_quota(root).cpus, 2);
}

}  // namespace
}  // namespace opbench::ops
