#include "crowdspin/rhythms/segments.hpp"

#include "crowdspin/rhythms/robust.hpp"

namespace crowdspin::rhythms {

std::vector<Segment> segments_of(const Series& series) {
  std::vector<Segment> segments{{0, series.samples()}};
  for (const std::size_t start : series.segment_starts) {
    segments.back().end = start;
    segments.push_back({start, series.samples()});
  }
  return segments;
}

void level_segments(Series& series) {
  if (series.segment_starts.empty()) return;
  for (std::size_t c = 0; c < series.channels(); ++c) {
    const double overall = observed_mean(series.values.row(c));
    for (const Segment segment : segments_of(series)) {
      const std::span values = series.values.row(c).subspan(segment.begin, segment.size());
      const double offset = overall - observed_mean(values);
      for (double& value : values) value += offset;
    }
  }
}

}  // namespace crowdspin::rhythms
