#include "policy/policy.hpp"

#include <fmt/format.h>

#include <cstring>

#include "io/scratch_files.hpp"
#include "policy/hash.hpp"

namespace dejamip {
namespace {

using PolicyFile = testing::ScratchFiles;

Policy sample() {
  const Part part{"memory",
                  3,
                  {{"note", "a \"quoted\" word\n"}},
                  {{"bits", {{2, 2}, {0, 1, 1, 255}}},
                   {"signed", {{2}, {-300, 7}}},
                   {"wide", {{1}, {2147483647}}},
                   {"halves", {{2}, {0.5, -1024.25}}},
                   {"exact", {{3}, {0.1, 1e300, -infinity}}},
                   {"scalar", {{}, {4}}},
                   {"empty", {{0, 5}, {}}}}};
  return {{part, {"settings", 1, {{"engine", "scip"}}}},
          {"family", 1, {}, {{"rows", {{2}, {1, 9}}}}},
          {{"gap", "0"}}};
}

/// Replaces text of the header with as much other text, and makes the checksum right again.
std::string forged(std::string bytes, std::string_view from, std::string_view to) {
  bytes.replace(bytes.find(from), from.size(), to);
  const std::size_t checksum = bytes.find("checksum") + std::strlen("checksum\":\"");
  return bytes.replace(checksum, 16, fmt::format("{:016x}", hash_of(bytes.substr(checksum + 16))));
}

bool refused(std::string_view bytes, std::string_view cause) {
  const std::string message = testing::refusal([&] { return Policy::decode(bytes, "p.policy"); });
  return message.starts_with("cannot load p.policy") && message.find(cause) != std::string::npos;
}

TEST_F(PolicyFile, LoadsExactlyWhatWasSaved) {
  for (const Policy& policy : {sample(), Policy{}}) {
    policy.save(folder / "p.policy");
    EXPECT_TRUE(Policy::load(folder / "p.policy") == policy);
  }
}

TEST_F(PolicyFile, HasTheSafetensorsLayoutAndStoresBinariesInAByteEach) {
  const std::string bytes = Policy{{{"p", 1, {}, {{"x", {{1000}, std::vector<double>(1000, 1)}}}}}}.encode();
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), 8);
  EXPECT_EQ(length % 8, 0);
  EXPECT_NE(bytes.find(R"("parts/0/x":{"data_offsets":[0,1000],"dtype":"U8","shape":[1000]})"),
            std::string::npos);
  EXPECT_EQ(bytes.substr(8 + length), std::string(1000, '\1'));
}

TEST_F(PolicyFile, RefusesEveryCutAndEveryChangedByte) {
  const std::string bytes = sample().encode();
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    std::string changed = bytes;
    changed[k] ^= 4;
    EXPECT_TRUE(refused(bytes.substr(0, k), "")) << k;
    EXPECT_TRUE(refused(changed, "")) << k;
  }
  EXPECT_TRUE(refused(bytes.substr(0, bytes.size() - 1), "cut off"));
  EXPECT_TRUE(refused("NAME knapsack\nROWS\n N cost\n L weight\nCOLUMNS\n x cost 1 weight 1\nENDATA\n",
                      "not a policy"));
}

TEST_F(PolicyFile, RefusesANewerFormatAndSizesThatDoNotFit) {
  const std::string bytes = sample().encode();
  EXPECT_TRUE(refused(forged(bytes, R"("format_version":"1")", R"("format_version":"2")"), "upgrade"));
  EXPECT_TRUE(refused(forged(bytes, R"("shape":[2,2])", R"("shape":[9,9])"), "does not fit"));
  EXPECT_TRUE(refused(forged(bytes, R"("dtype":"U8")", R"("dtype":"X8")"), "unknown type"));
  EXPECT_TRUE(refused(forged(bytes, R"("shape":[2,2])", R"("shape":"2,2")"), "malformed"));
}

}  // namespace
}  // namespace dejamip
