#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/store/reader.hpp"
#include "inputs/series/records.hpp"

namespace crowdspin::inputs {
namespace {

/// A dataset, and which of the series in it is meant if it holds several.
struct StoredSeries {
  std::string dataset;
  tasks::Shape shape = {};
  std::size_t layer = 0;
};

StoredSeries find_stored_series(const store::Reader& file, const store::Location& location) {
  StoredSeries found{location.dataset};
  std::optional<double> layer;
  if (found.dataset.ends_with('/')) found.dataset.pop_back();
  if (const std::size_t at = found.dataset.rfind('@'); at != std::string::npos) {
    layer = parse_number(std::string_view(found.dataset).substr(at + 1));
    if (layer) found.dataset.erase(at);
  }
  if (file.has(found.dataset + "/values")) found.dataset += "/values";
  found.shape = file.shape(found.dataset);
  const std::size_t rank = found.shape.size();
  if (rank == 0 || rank > 3 || file.holds_text(found.dataset) ||
      std::ranges::count(found.shape, 0) > 0) {
    throw InputError(
        "{}:{} is not a series: name numbers of the shape [channel, sample], such as "
        "/series/values",
        location.file, found.dataset);
  }
  found.shape.insert(found.shape.begin(), 3 - rank, 1);
  const double number = layer.value_or(found.shape[0] == 1 ? 1 : 0);
  if (number < 1 || number > static_cast<double>(found.shape[0]) || number != std::floor(number)) {
    throw InputError("{0}:{1} holds {2}: choose one by its number, as in {0}:{1}@1", location.file,
                     found.dataset, count_of(found.shape[0], "series", "series"));
  }
  found.layer = static_cast<std::size_t>(number) - 1;
  return found;
}

/// The group whose `channel`, `start` and `step` describe the dataset: its own, or /series.
std::string describing_group(const store::Reader& file, const std::string& dataset) {
  const std::string own = dataset.substr(0, dataset.rfind('/'));
  return file.has(own + "/step") || !file.has("/series/step") ? own : "/series";
}

void read_stored_times(const store::Reader& file, const std::string& group, Block& block,
                       table::TimeFormat& format) {
  const std::size_t samples = block.values[0].size();
  const bool has_other_length = file.has(group + "/values") &&
                                !file.shape(group + "/values").empty() &&
                                file.shape(group + "/values").back() != samples;
  if (!file.has(group + "/step") || has_other_length || file.attribute(group, "has_clock") == 0.0)
    return;
  const auto scalar = [&](const std::string& name) {
    const auto values = file.has(group + name) ? file.numbers(group + name) : std::vector{0.0};
    return values.size() == 1 ? values[0] : missing;
  };
  const double start = scalar("/start");
  const double step = scalar("/step");
  format.axis = file.attribute(group, "has_dates").value_or(0) != 0 ? Axis::dates : Axis::elapsed;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const auto time = format.from_number(start + step * static_cast<double>(sample));
    if (!time || step <= 0) {
      throw InputError(
          "{}: start and step in {} must be one number of seconds each, and step positive",
          block.path, group);
    }
    block.times.push_back(*time);
  }
}

}  // namespace

Records read_stored(const SeriesRequest& request) {
  const store::Location location = store::locate(request.files[0]);
  const store::Reader file(location.file);
  const StoredSeries stored = find_stored_series(file, location);
  const std::size_t channels = stored.shape[request.transpose ? 2 : 1];
  const std::size_t samples = stored.shape[request.transpose ? 1 : 2];
  require_room(channels, samples, request.files[0]);
  const std::vector<double> all = file.numbers(stored.dataset);
  const auto values = std::span(all).subspan(stored.layer * channels * samples);

  Records records;
  Block& block = records.blocks.emplace_back(Block{request.files[0]});
  for (std::size_t channel = 0; channel < channels; ++channel) {
    block.channels.push_back(channel);
    std::vector<double>& row = block.values.emplace_back(samples);
    for (std::size_t sample = 0; sample < samples; ++sample) {
      row[sample] =
          values[request.transpose ? sample * channels + channel : channel * samples + sample];
    }
  }
  const std::string group = describing_group(file, stored.dataset);
  const bool rows_are_its_channels =
      stored.dataset.starts_with(group + "/") || stored.dataset.ends_with("/values");
  if (rows_are_its_channels && file.has(group + "/channel"))
    records.names = file.texts(group + "/channel");
  if (records.names.size() != channels) records.names.assign(channels, "");
  table::TimeFormat format{.axis = Axis::samples};
  read_stored_times(file, group, block, format);
  records.synthetic = file.has(group) && file.attribute(group, "synthetic").value_or(0) != 0;
  records.layout = fmt::format("the HDF5 dataset {}, with a {} for each channel", stored.dataset,
                               request.transpose ? "column" : "row");
  keep_window(records, request, format);
  return records;
}

}  // namespace crowdspin::inputs
