#include <algorithm>
#include <cmath>

#include "crowdspin/rhythms/nulls.hpp"

namespace crowdspin::rhythms {

ChannelShifts::ChannelShifts(const Series& series, const Cycle& cycle, std::vector<double> steady,
                             std::optional<Background> background)
    : data_(&series.values),
      cycle_(cycle),
      segments_(segments_of(series)),
      background_(std::move(background)),
      in_shared_gap_(series.samples()) {
  std::erase_if(steady, [&](double period) { return cycle.keeps(period); });
  if (!steady.empty()) {
    unsteady_ = moving();
    steady_ = steady_part(unsteady_, steady);
    std::ranges::transform(unsteady_.flat(), steady_.flat(), unsteady_.flat().begin(),
                           std::minus());
  }
  std::vector<std::uint32_t> absent(series.samples());
  for (std::size_t c = 0; c < series.channels(); ++c) {
    for (std::size_t t = 0; t < absent.size(); ++t)
      absent[t] += is_missing(series.values(c, t)) ? 1 : 0;
  }
  for (std::size_t t = 0; t < absent.size(); ++t) {
    if (absent[t] <= series.channels() / 2) continue;
    in_shared_gap_[t] = 1;
    shared_gaps_.push_back(t);
  }
}

const Matrix<double>& ChannelShifts::moving() const {
  if (unsteady_.rows() > 0) return unsteady_;
  return background_ ? background_->residuals() : *data_;
}

double ChannelShifts::arrangements() const {
  double of_a_channel = segments_.size();
  if (!exchanges_trials()) {
    of_a_channel = 1;
    for (const Segment segment : segments_) {
      of_a_channel *= std::max<double>(1, cycle_.repeats(segment.size()));
    }
  }
  return std::pow(of_a_channel, data_->rows() - 1);
}

std::vector<Segment> ChannelShifts::stretches() const {
  constexpr std::size_t parts = 4;
  std::vector<Segment> stretches;
  for (const Segment whole :
       exchanges_trials() ? std::vector{Segment{0, data_->columns()}} : segments_) {
    const std::size_t size = whole_cycles_of(whole);
    for (std::size_t part = 0; part < parts; ++part) {
      stretches.push_back(
          {whole.begin + size * part / parts, whole.begin + size * (part + 1) / parts});
    }
  }
  return stretches;
}

double ChannelShifts::uncut_share(double window) const {
  if (exchanges_trials()) return 1;
  return std::pow(std::max(0.0, 1 - window * segments_.size() / data_->columns()), 2);
}

std::size_t ChannelShifts::rotate(std::size_t channel, Segment segment, const RandomKey& key,
                                  std::span<double> out) const {
  const std::size_t whole = whole_cycles_of(segment);
  const auto all = data_->row(channel).subspan(segment.begin, segment.size());
  if (whole == 0) {
    std::ranges::copy(all, out.begin());
    return 0;
  }
  const auto values = moving().row(channel).subspan(segment.begin, whole);
  const std::size_t offset = cycle_.rotate(values, all, key, out);

  // A sample that would come from a gap takes the one that the gap, by staying, displaces.
  const std::span in_gap = std::span(in_shared_gap_).subspan(segment.begin);
  for (auto next = std::ranges::lower_bound(shared_gaps_, segment.begin);
       next != shared_gaps_.end() && *next < segment.begin + whole; ++next) {
    const std::size_t gap = *next - segment.begin;
    out[gap] = values[gap];
    const std::size_t target = (gap + whole - offset) % whole;
    if (in_gap[target] != 0) continue;
    std::size_t source = gap;
    while (in_gap[source] != 0) source = (source + offset) % whole;
    out[target] = values[source];
  }
  if (steady_.rows() > 0) {
    std::ranges::transform(out.first(whole), steady_.row(channel).subspan(segment.begin),
                           out.begin(), std::plus());
  }
  return offset;
}

void ChannelShifts::exchange(std::size_t channel, const RandomKey& key,
                             std::span<double> out) const {
  const std::size_t offset = Random(key).below(segments_.size());
  std::ranges::fill(out, missing);
  for (std::size_t k = 0; k < segments_.size(); ++k) {
    const Segment source = segments_[(k + offset) % segments_.size()];
    std::copy_n(&(*data_)(channel, source.begin), std::min(source.size(), segments_[k].size()),
                &out[segments_[k].begin]);
  }
}

std::vector<std::size_t> ChannelShifts::shift(std::size_t channel, const RandomKey& key,
                                              std::span<double> out) const {
  std::vector<std::size_t> seams;
  if (exchanges_trials()) {
    exchange(channel, key.child(channel), out);
    return seams;
  }
  for (const Segment segment : segments_) {
    const std::size_t offset = rotate(channel, segment, key.child(channel).child(segment.begin),
                                      out.subspan(segment.begin, segment.size()));
    if (offset > 0) seams.push_back(segment.begin + whole_cycles_of(segment) - offset);
  }
  if (background_) background_->restore(channel, out);
  return seams;
}

Seams ChannelShifts::load(const RandomKey& key, signal::Locking& locking) const {
  Seams seams;
  std::vector<double> shifted(data_->columns());
  for (std::size_t channel = 0; channel < data_->rows(); ++channel) {
    seams.push_back(shift(channel, key, shifted));
    locking.load_channel(channel, shifted);
  }
  return seams;
}

}  // namespace crowdspin::rhythms
