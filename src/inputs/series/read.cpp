#include <algorithm>
#include <cmath>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/store/reader.hpp"
#include "inputs/series/columns.hpp"
#include "inputs/series/covariates.hpp"

namespace crowdspin::inputs {
namespace {

struct Given {
  std::string_view option;
  bool is_given;
};

void refuse_any(std::initializer_list<Given> options, std::string_view input) {
  for (const Given& given : options) {
    if (given.is_given) throw InputError("{} does not apply to {}: remove it", given.option, input);
  }
}

void refuse_column_options(const SeriesRequest& request, std::string_view input) {
  refuse_any({{"--time-column", !request.time_column.empty()},
              {"--channel-column", !request.channel_column.empty()},
              {"--value-column", !request.value_column.empty()},
              {"--segment-column", !request.segment_column.empty()},
              {"--condition-column", !request.condition_column.empty()}},
             input);
  if (request.files.size() > 1) throw InputError("--input takes one file for {}", input);
}

SeriesInput read_any_layout(const SeriesRequest& request) {
  const auto is_stored = [](const std::string& input) {
    return !store::locate(input).dataset.empty();
  };
  if (std::ranges::any_of(request.files, is_stored)) {
    refuse_column_options(request, "HDF5 input");
    refuse_any({{"--encoding", !request.format.encoding.empty()},
                {"--separator", request.format.separator != 0},
                {"--decimal", request.format.decimal != 0},
                {"--header", request.format.header != table::Header::detect},
                {"--time-unit", request.time_unit.has_value()}},
               "HDF5 input");
    return assemble(read_stored(request), request);
  }
  table::Reader reader = open_series_table(request.files[0], request);
  if (request.transpose) {
    refuse_column_options(request, "a table read with --transpose");
    return assemble(read_transposed(reader, request), request);
  }
  const bool has_channels = !request.channel_column.empty();
  const bool is_several = request.files.size() > 1;
  refuse_any({{"--segment-column", is_several && !request.segment_column.empty()},
              {"--condition-column", is_several && !request.condition_column.empty()}},
             "several files");
  refuse_any({{"--names", has_channels && !request.names.empty()}},
             "--channel-column, which names the channels");
  if (request.value_column == "none" ||
      (has_channels && !Roles(reader, request).long_table_value())) {
    refuse_any({{"--segment-column", !request.segment_column.empty()},
                {"--condition-column", !request.condition_column.empty()},
                {"--names", !request.names.empty()},
                {"--bin-mean", request.bin_mean},
                {"--absent-as-zero", request.absent_as_zero}},
               "an event log, which has no --value-column");
    return read_event_log(std::move(reader), request);
  }
  if (has_channels) return assemble(read_long(std::move(reader), request), request);
  refuse_any(
      {{"--columns", !request.columns.empty() && (is_several || !request.value_column.empty())}},
      "files of one channel each, whose column --value-column chooses");
  return assemble(is_several ? read_files(std::move(reader), request) : read_wide(reader, request),
                  request);
}

/// Whether a channel adds up all the others, with missing cells as zeros, as a spreadsheet does.
bool is_sum_of_others(const Series& series, std::size_t channel) {
  bool any = false;
  for (std::size_t t = 0; t < series.samples(); ++t) {
    const double total = series.values(channel, t);
    double others = 0;
    for (std::size_t c = 0; c < series.channels(); ++c) {
      if (c != channel && !is_missing(series.values(c, t))) others += series.values(c, t);
    }
    if (std::abs(total - others) > 1e-6 * std::abs(total)) return false;
    any |= std::abs(total) > 0;
  }
  return any;
}

/// A column of totals moves with every channel, and would give findings of its own.
void refuse_totals(const Series& series, const std::string& file) {
  if (series.channels() < 3) return;
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    const std::string name = lower_case(series.names[channel]);
    const bool named_so = name.find("total") != name.npos || name == "sum" || name == "all";
    if (named_so && is_sum_of_others(series, channel)) {
      throw InputError("{}: {} is the sum of the other channels. Choose them with --columns", file,
                       quote(series.names[channel]));
    }
  }
}

void refuse_empty_condition(const Series& series, const SeriesRequest& request) {
  const Conditions& conditions = series.conditions;
  for (std::size_t c = 0; c < conditions.names.size(); ++c) {
    if (std::ranges::count(conditions.of_sample, static_cast<std::int8_t>(c)) > 0) continue;
    if (request.split.empty()) {
      throw InputError("--condition-column: no sample has only rows with {}{}",
                       quote(conditions.names[c]),
                       request.bin_width ? ": give a shorter --bin-width" : "");
    }
    const std::size_t end =
        series.segment_starts.empty() ? series.samples() : series.segment_starts.front();
    throw InputError("--split {} leaves no sample {}: {} runs from {} to {}", request.split,
                     c == 0 ? "before it" : "from then on",
                     series.segment_starts.empty() ? "the record" : "the first segment",
                     series.describe_sample(0), series.describe_sample(end - 1));
  }
}

}  // namespace

SeriesInput read_series(const SeriesRequest& request) {
  if (request.files.empty()) throw InputError("--input needs a file");
  std::set<std::string> seen;
  for (const std::string& file : request.files) {
    if (!seen.insert(file).second) throw InputError("--input names {} twice", file);
  }
  refuse_any({{"--bin-mean", request.bin_mean && !request.bin_width}}, "input without --bin-width");
  if (!request.split.empty() && !request.condition_column.empty()) {
    throw InputError("--split and --condition-column both set the conditions: give only one");
  }
  SeriesInput input = read_any_layout(request);
  if (std::ranges::any_of(input.series.values.flat(), [](double x) { return std::isinf(x); })) {
    throw InputError("{} has infinite values or sums: rescale them", request.files[0]);
  }
  set_covariates_apart(input.series, request);
  refuse_empty_condition(input.series, request);
  if (request.columns.empty()) refuse_totals(input.series, request.files[0]);
  return input;
}

}  // namespace crowdspin::inputs
