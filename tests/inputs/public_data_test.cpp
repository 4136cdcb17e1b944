#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "crowdspin/inputs/network_file.hpp"
#include "crowdspin/inputs/series.hpp"
#include "support/checks.hpp"

namespace crowdspin::inputs {
namespace {

using testing::data_file;

Series series_in_folder(const std::string& folder) {
  SeriesRequest request;
  for (const auto& entry : std::filesystem::directory_iterator(data_file(folder))) {
    if (entry.path().extension() == ".csv") request.files.push_back(entry.path());
  }
  std::ranges::sort(request.files);
  return read_series(request).series;
}

std::pair<std::size_t, std::size_t> size_of(const Series& series) {
  return {series.channels(), series.samples()};
}

std::pair<std::size_t, std::size_t> size_of(const std::string& name,
                                            const NetworkRequest& request = {}) {
  const network::Network graph(read_network(data_file(name), request).ties);
  return {graph.nodes(), graph.ties()};
}

TEST(PublicSeries, HaveTheirKnownSizes) {
  SKIP_WITHOUT_DATA();
  using ::testing::Pair;
  const Series tweets = series_in_folder("tweets");
  EXPECT_THAT(size_of(tweets), Pair(10, 15831));
  EXPECT_EQ(tweets.names[0], "Twitter_volume_AAPL");
  EXPECT_EQ(tweets.step, 300);
  EXPECT_EQ(tweets.values(0, 1), 100);
  const Series bikes = series_in_folder("bike-counts");
  EXPECT_THAT(size_of(bikes), Pair(10, 2880));
  EXPECT_EQ(bikes.names[0], "100020113 (Wolbecker Straße)");
  EXPECT_EQ(bikes.values(0, 0), 42);
  const Series brain = read_series({.files = {data_file("brain-states/testdata_1.dat")},
                                    .transpose = true,
                                    .names = data_file("brain-states/roiname.dat")})
                           .series;
  EXPECT_THAT(size_of(brain), Pair(7, 2390));
  EXPECT_EQ(brain.names[4], "dACC/msFC");
  EXPECT_THAT(size_of(read_series({{data_file("nino3/sst_nino3.dat")}}).series), Pair(1, 504));
}

TEST(PublicSeries, ContactsAreCountedByDepartment) {
  SKIP_WITHOUT_DATA();
  SeriesRequest request{.files = {data_file("workplace-contacts/workplace_InVS15_tij.dat.gz")},
                        .channel_column = {"2", "3"}};
  const Series people = read_series(request).series;
  EXPECT_EQ(people.channels(), 217U);
  EXPECT_EQ(std::reduce(people.values.flat().begin(), people.values.flat().end()), 2 * 78249);
  request.channel_map = data_file("workplace-contacts/workplace_InVS15_metadata.txt");
  EXPECT_EQ(read_series(request).series.channels(), 12U);
}

TEST(PublicNetworks, HaveTheirKnownSizes) {
  SKIP_WITHOUT_DATA();
  using ::testing::Pair;
  for (const std::string name : {"karate.csv", "karate-semicolon.csv", "karate.gml",
                                 "karate.graphml", "karate.net", "zachary.dat"}) {
    EXPECT_THAT(size_of("networks/" + name), Pair(34, 78)) << name;
  }
  EXPECT_THAT(size_of("networks/email.txt"), Pair(1133, 5451));
  EXPECT_THAT(size_of("networks/wiki-Vote.txt", {.directed = true}), Pair(7115, 103689));
  const std::string contacts = "workplace-contacts/workplace_InVS15_tij.dat.gz";
  EXPECT_THAT(size_of(contacts, {.edge_columns = {"2", "3"}}), Pair(217, 4274));
  EXPECT_REFUSED(size_of(contacts), "--edge-columns 2,3");
}

}  // namespace
}  // namespace crowdspin::inputs
