#pragma once

#include "crowdspin/fieldstudy/agreement.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

struct AgreementSettings : StudySettings {
  fieldstudy::Scale scale = fieldstudy::Scale::nominal;
  std::size_t resamples = 2000;

  void declare(settings::Set& set);
};

/// Krippendorff's alpha between the coders, with its interval.
tasks::Results run(const fieldstudy::CodeTable& table, const AgreementSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& agreement_datasets();

}  // namespace crowdspin::studies
