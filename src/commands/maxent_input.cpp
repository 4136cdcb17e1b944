#include <algorithm>
#include <cmath>

#include "commands/inputs.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/store/reader.hpp"

namespace crowdspin::commands {
namespace {

/// The datasets of a result that make up its model. Those that it lacks are empty.
struct ModelParts {
  std::vector<std::string> names;
  std::vector<double> fields;
  std::vector<double> couplings;  ///< [spin, spin]
  std::vector<double> potential;
  std::vector<double> thresholds;
};

ModelParts parts_in_file(const std::string& file) {
  const store::Reader reader(file);
  if (!reader.has("/maxent/J")) throw InputError("--fitted: {} is not a result of maxent.", file);
  const auto numbers = [&](const std::string& path) {
    return reader.has(path) ? reader.numbers(path) : std::vector<double>();
  };
  if (numbers("/maxent/converged") == std::vector{0.0})
    throw InputError("--fitted: the fit in {} did not converge.", file);
  return {reader.texts("/series/channel"), numbers("/maxent/h"), numbers("/maxent/J"),
          numbers("/maxent/V"), numbers("/spins/threshold")};
}

/// Python lends a model as two columns. The first has the parts in turn, each after its length, and
/// the labels of the second are the names.
ModelParts parts_in_frame(const table::Frame& frame) {
  ModelParts parts{std::get<table::Frame::Texts>(frame.columns.at(1)).labels, {}, {}, {}, {}};
  auto rest = std::get<table::Frame::Numbers>(frame.columns.at(0));
  for (auto* part : {&parts.fields, &parts.couplings, &parts.potential, &parts.thresholds}) {
    const std::span values = rest.subspan(1, static_cast<std::size_t>(rest.front()));
    part->assign(values.begin(), values.end());
    rest = rest.subspan(1 + values.size());
  }
  return parts;
}

studies::FittedModel model_of(ModelParts parts) {
  const std::size_t spins = parts.names.size();
  const auto is_none_or = [](const auto& values, std::size_t size) {
    return values.empty() || values.size() == size;
  };
  if (spins == 0 || spins > maxent::max_spins || parts.fields.size() != spins ||
      parts.couplings.size() != spins * spins || !is_none_or(parts.potential, spins + 1) ||
      !is_none_or(parts.thresholds, spins)) {
    throw InputError(
        "--fitted: a model has up to {} spins, a field for each, and a square of couplings.",
        maxent::max_spins);
  }
  maxent::Model model{spins, std::move(parts.fields)};
  for (std::size_t i = 0; i < spins; ++i) {
    for (std::size_t j = 0; j < i; ++j) model.parameters.push_back(parts.couplings[i * spins + j]);
  }
  append(model.parameters, parts.potential);
  if (!std::ranges::all_of(model.parameters,
                           [](double value) { return std::abs(value) <= 1000; }) ||
      !std::ranges::equal(model.couplings().flat(), parts.couplings)) {
    throw InputError(
        "--fitted: a model's parameters lie within 1000 of 0, and its couplings are symmetric with "
        "a zero diagonal.");
  }
  return {std::move(model), std::move(parts.names), std::move(parts.thresholds)};
}

}  // namespace

MaxentInput::MaxentInput() {
  request.expects_spins = true;
  is_required = false;
}

void MaxentInput::declare(settings::Set& set) {
  set.add("fitted", fitted,
          "A result of maxent whose model is used instead of a new fit, for the likelihood of "
          "--input and for --draws")
      .shown_as("FILE")
      .names_files();
  SeriesInput::declare(set);
}

studies::MaxentData MaxentInput::read(const Reading& reading,
                                      const studies::MaxentSettings& study) {
  if (request.files.empty() && (fitted.empty() || study.draws == 0)) {
    throw InputError(
        "--input is needed, unless --draws are to be made from the model of --fitted.");
  }
  studies::MaxentData data;
  if (!fitted.empty()) {
    const auto lent = reading.lent.frames.find(fitted);
    data.fitted = reading.ranks.once([&] {
      return model_of(lent == reading.lent.frames.end() ? parts_in_file(fitted)
                                                        : parts_in_frame(lent->second));
    });
  }
  if (request.files.empty()) {
    reading.given.refuse({"threshold", "columns", "top", "names", "transpose", "from", "to"},
                         "without --input");
  } else {
    data.series = SeriesInput::read(reading, study);
  }
  return data;
}

}  // namespace crowdspin::commands
