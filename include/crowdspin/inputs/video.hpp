#pragma once

#include <string>
#include <vector>

#include "crowdspin/fieldstudy/recording.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

using fieldstudy::CodedVideo;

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

CodedVideo read_coded_video(const VideoFiles& files);

}  // namespace crowdspin::inputs
