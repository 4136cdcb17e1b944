#pragma once

#include <vector>

#include "crowdspin/fieldstudy/indicators.hpp"

namespace crowdspin::studies {

/// The indicators of some clips as flat tables, which stay small however many clips there are.
/// `clip` is a place in the recording, and `side` and `person` are places in that clip.
struct TimelineTables {
  struct Curves {
    std::vector<std::uint32_t> lengths;
    std::vector<fieldstudy::Step> steps;  ///< Curve after curve.

    void add(const fieldstudy::Curve& curve);

    template <class Archive>
    void serialize(Archive& archive) {
      archive(lengths, steps);
    }
  };
  struct Side {
    std::size_t clip, side;
    int size;
  };
  /// What a group has beyond the paper's table.
  struct Moments {
    std::size_t clip, side;
    double first_violence, judged_at;
  };
  struct Defection {
    std::uint32_t clip, side;
    fieldstudy::Defector defector;
  };
  struct Budget {
    std::size_t clip;
    fieldstudy::Budget spent;
  };

  void add(std::size_t clip, const fieldstudy::ClipIndicators& measured);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spans, sides, violence, provocation, synchrony, deescalation, groups, moments,
            defections, budgets);
  }

  std::vector<fieldstudy::Interval> spans;  ///< Of each clip.
  std::vector<Side> sides;
  Curves violence, provocation, synchrony;  ///< Of each side.
  Curves deescalation;                      ///< Of each clip.
  std::vector<fieldstudy::Group> groups;
  std::vector<Moments> moments;
  std::vector<Defection> defections;
  std::vector<Budget> budgets;
};

}  // namespace crowdspin::studies
