#pragma once

#include <string>
#include <vector>

#include "crowdspin/fieldstudy/recording.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

inline constexpr std::size_t max_sides_in_clip = 100;
inline constexpr double max_video_seconds = 1e10;

struct VideoFiles {
  /// Observer XT event logs, BORIS tabular or aggregated exports, or our plain format.
  std::vector<std::string> exports;
  std::string subjects = {};  ///< Optional: who is on which side.
  std::string ethogram = {};  ///< Optional: what the coder's behaviours mean.
  table::Format export_format = {};
  table::Format tables_format = {};  ///< Of the subjects and the ethogram.
};

struct CodedVideo {
  fieldstudy::Recording recording;
  std::vector<std::string> layouts;   ///< The kinds of export that were met.
  std::vector<std::string> unmapped;  ///< Behaviours without a category.
  std::vector<std::string> notes;
  std::size_t events = 0;
  bool has_sides = false;
  bool has_categories = false;  ///< Some behaviour is of the paper's categories.
  bool synthetic = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(recording, layouts, unmapped, notes, events, has_sides, has_categories, synthetic);
  }
};

CodedVideo read_coded_video(const VideoFiles& files);

}  // namespace crowdspin::inputs
