#include "studies/rhythms/episodes.hpp"

namespace crowdspin::studies {

Stage episode_stage(const RhythmsStudy& study, std::size_t bands) {
  const double pairs = study.series.channels() * (study.series.channels() - 1) / 2.0;
  constexpr double samples_an_episode = 2000;
  return {.name = "episodes",
          .tasks = bands,
          .task_seconds = study.locking_seconds(10),
          .task_bytes = study.locking_bytes(),
          .row_bytes =
              sizeof(signal::LinkEpisode) * pairs * study.series.samples() / samples_an_episode};
}

void list_episodes(Job& job, const RhythmsStudy& study, const Bands& bands) {
  const auto outcome = job.run(episode_stage(study, bands.size()), [&](Task& task) {
    auto& locking = task.scratch([&] { return study.locking_at(bands.periods); });
    return locking.link_episodes(task.index(), bands.threshold[task.index()]);
  });
  const std::size_t channels = study.series.channels();
  Matrix<double> linked(bands.size() * channels, channels);
  std::vector<std::uint32_t> band_numbers;
  std::vector<std::uint32_t> pairs;
  std::vector<std::uint32_t> spans;
  for (std::size_t band = 0; band < bands.size(); ++band) {
    for (const auto& [first, second, begin, end] : outcome.rows[band]) {
      band_numbers.push_back(band);
      pairs.insert(pairs.end(), {first, second});
      spans.insert(spans.end(), {begin, end});
      double& share = linked(band * channels + first, second);
      share += static_cast<double>(end - begin) / study.series.samples();
      linked(band * channels + second, first) = share;
    }
  }
  job.put("/episodes/band", band_numbers);
  job.put("/episodes/channels", {pairs, {band_numbers.size(), 2}});
  job.put("/episodes/span", {spans, {band_numbers.size(), 2}});
  job.put("/bands/linked_share", {linked.flat(), {bands.size(), channels, channels}});
}

}  // namespace crowdspin::studies
