#include <unistd.h>

#include "crowdspin/store/reader.hpp"
#include "crowdspin/store/writer.hpp"
#include "support/checks.hpp"

namespace crowdspin::store {

TEST(Store, ReadsBackWhatItWrote) {
  const std::string file = ::testing::TempDir() + "crowdspin_store_" + std::to_string(getpid());
  const std::vector<std::string> names{"Málaga", "", "東京/1"};
  using tasks::Shape;
  tasks::Results results;
  const auto put = [&](const char* path, const char* axes, const tasks::Array& values) {
    results.put({path, axes, "1", tasks::Drift::rounding, ""}, values);
  };
  put("/a/b/small", "x", std::vector<std::int8_t>{-1, 1});
  put("/a/cube", "x y z", {std::vector<float>{1, 2, 3, 4}, {2, 1, 2}});
  put("/empty", "none names", Matrix<double>(0, 3));
  put("/names", "names", names);
  put("/scalar", "", std::uint64_t{1} << 40);
  results.annotate("/a", "synthetic", true);
  results.add_coordinates({});
  write_results(file, results);

  const Reader reader(file);
  EXPECT_EQ(reader.numbers("/a/b/small"), (std::vector{-1., 1.}));
  EXPECT_EQ(reader.shape("/a/cube"), (Shape{2, 1, 2}));
  EXPECT_EQ(reader.shape("/empty"), (Shape{0, 3}));
  EXPECT_EQ(reader.numbers("/a/z"), (std::vector{0., 1.}));
  EXPECT_EQ(reader.texts("/names"), names);
  EXPECT_EQ(reader.numbers("/scalar"), std::vector{0x1p40});
  EXPECT_EQ(reader.attribute("/a", "synthetic"), 1);
  EXPECT_FALSE(reader.attribute("/no/such", "synthetic"));
  EXPECT_FALSE(reader.has("/no/such"));
  EXPECT_REFUSED(reader.numbers("/a/cub"), "Did you mean '/a/cube'?");
  EXPECT_REFUSED(reader.numbers("/names"), "numbers");
  std::filesystem::remove(file);
  EXPECT_REFUSED(Reader(file), "no such file");
}

TEST(Store, SplitsALocation) {
  EXPECT_EQ(locate("runs/a.h5:/series/values").file, "runs/a.h5");
  EXPECT_EQ(locate("runs/a.h5:/series/values").dataset, "/series/values");
  EXPECT_EQ(locate("er:100:4").dataset, "");
}

}  // namespace crowdspin::store
