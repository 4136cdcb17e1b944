#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/commands/command.hpp"
#include "crowdspin/fieldstudy/group.hpp"
#include "crowdspin/inputs/codes.hpp"
#include "crowdspin/inputs/series.hpp"
#include "crowdspin/inputs/turmoil.hpp"
#include "crowdspin/inputs/video.hpp"
#include "crowdspin/studies/agreement.hpp"
#include "crowdspin/studies/maxent.hpp"
#include "crowdspin/studies/trace.hpp"

namespace crowdspin::commands {

// Each kind of input declares its options, and reads a study's data. It says in the summary how
// the input was understood.

struct SeriesInput {
  using Data = Series;
  void declare(settings::Set& set);
  Series read(const Reading& reading, const studies::StudySettings& study);

  inputs::SeriesRequest request;
  bool is_required = true;
};

/// Spins to fit, or a fitted model with or without spins to judge.
struct MaxentInput : SeriesInput {
  using Data = studies::MaxentData;
  MaxentInput();
  void declare(settings::Set& set);
  Data read(const Reading& reading, const studies::MaxentSettings& study);

  std::string fitted;
};

/// A series that may have segments and covariates.
struct CovariatesInput : SeriesInput {
  void declare(settings::Set& set);
};

/// And two conditions.
struct RhythmsInput : CovariatesInput {
  void declare(settings::Set& set);
};

/// A network, and what a table says of its nodes.
struct NetworkInput {
  void declare(settings::Set& set);
  studies::Population read_population(const Reading& reading, std::size_t seed,
                                      const cooperation::Values& values);
  /// Refuses the options that describe a network file.
  static void refuse_file_options(const settings::Given& given, std::string_view circumstance);

  std::string network;
  inputs::NetworkRequest request;
  bool counts_repeats = false;
  std::string nodes;
  std::vector<std::string> defector_nodes;
  std::vector<std::string> committed_nodes;
};

struct PopulationInput : NetworkInput {
  using Data = studies::Population;
  void declare(settings::Set& set);

  template <class Settings>
  Data read(const Reading& reading, const Settings& study) {
    return read_population(reading, study.seed, study.model.values);
  }
};

/// A population, and perhaps the turmoil that it went through.
struct TraceInput : PopulationInput {
  void declare(settings::Set& set);
  Data read(const Reading& reading, const studies::TraceSettings& study);

  inputs::TurmoilRequest turmoil;
};

struct ThresholdInput : NetworkInput {
  using Data = std::optional<studies::Population>;

  template <class Settings>
  Data read(const Reading& reading, const Settings& study) {
    if (!network.empty()) return read_population(reading, study.seed, study.model.values);
    reading.given.refuse({"directed", "nodes"}, "to --sizes");
    refuse_file_options(reading.given, "to --sizes");
    return std::nullopt;
  }
};

struct CodesInput {
  using Data = fieldstudy::CodeTable;
  void declare(settings::Set& set);
  Data read(const Reading& reading, const studies::AgreementSettings& study);

  std::string input;
  inputs::CodeRequest request;
  table::Format format;
};

struct GroupsInput {
  using Data = fieldstudy::GroupTable;
  void declare(settings::Set& set);
  Data read(const Reading& reading, const studies::StudySettings& study);

  std::vector<std::string> input;
  table::Format format;
};

struct VideoInput {
  using Data = fieldstudy::CodedVideo;
  void declare(settings::Set& set);
  Data read(const Reading& reading, const studies::StudySettings& study);

  inputs::VideoFiles files;
  std::optional<std::string> tables_encoding;
};

}  // namespace crowdspin::commands
