#include <optional>

#include "commands/inputs.hpp"
#include "commands/synth_table.hpp"
#include "crowdspin/studies/agreement.hpp"
#include "crowdspin/studies/groups.hpp"
#include "crowdspin/studies/maxent.hpp"
#include "crowdspin/studies/meanfield.hpp"
#include "crowdspin/studies/phases.hpp"
#include "crowdspin/studies/rhythms.hpp"
#include "crowdspin/studies/surrogates.hpp"
#include "crowdspin/studies/sweep.hpp"
#include "crowdspin/studies/synth.hpp"
#include "crowdspin/studies/threshold.hpp"
#include "crowdspin/studies/timeline.hpp"
#include "crowdspin/studies/trace.hpp"
#include "crowdspin/studies/transfer.hpp"

namespace crowdspin::commands {
namespace {

using namespace studies;

template <class Settings>
class WithoutInput : public Command {
 public:
  void declare(settings::Set& set) override { settings_.declare(set); }
  StudySettings& study_settings() override { return settings_; }
  void read(const Reading& /*reading*/) override {}
  tasks::Results run(tasks::Executor& executor) override {
    return studies::run(settings_, executor);
  }

 private:
  Settings settings_;
};

template <class Settings, class Input>
class WithInput : public Command {
 public:
  void declare(settings::Set& set) override {
    settings_.declare(set);
    input_.declare(set);
  }
  StudySettings& study_settings() override { return settings_; }
  void read(const Reading& reading) override {
    check(settings_);
    data_.emplace(input_.read(reading, settings_));
  }
  tasks::Results run(tasks::Executor& executor) override {
    return studies::run(std::move(data_.value()), settings_, executor);
  }

 private:
  Settings settings_;
  Input input_;
  std::optional<typename Input::Data> data_;
};

template <class Kind>
std::unique_ptr<Command> make() {
  return std::make_unique<Kind>();
}

}  // namespace

Commands all_commands() {
  static const std::vector<CommandEntry> entries{
      {"agreement", "Krippendorff's alpha between coders",
       make<WithInput<AgreementSettings, CodesInput>>, agreement_datasets},
      {"groups", "Test observed groups against the cooperation model",
       make<WithInput<GroupsSettings, GroupsInput>>, groups_datasets},
      {"maxent", "A pairwise maximum-entropy (Ising) model of binary data",
       make<WithInput<MaxentSettings, MaxentInput>>, maxent_datasets},
      {"meanfield", "The mean field's branches and T_c, the hill and the payoffs",
       make<WithoutInput<MeanfieldSettings>>, meanfield_datasets},
      {.name = "rhythms",
       .summary = "Bands of synchrony among series, their models and flows, tested on surrogates",
       .make = make<WithInput<RhythmsSettings, RhythmsInput>>,
       .datasets = rhythms_datasets,
       .extendable = true},
      {"surrogates", "Randomized versions of a series, by six methods",
       make<WithInput<SurrogatesSettings, SeriesInput>>, surrogates_datasets},
      {"sweep", "Cooperation against turmoil: does a group burst, and where?",
       make<WithInput<SweepSettings, PopulationInput>>, sweep_datasets},
      {.name = "synth",
       .summary = "Synthetic counts with known rhythms, or with none",
       .make = make<WithoutInput<SynthSettings>>,
       .datasets = synth_datasets,
       .write_table = write_synth_table},
      {"threshold", "How many members, and which, prevent a burst or set one off",
       make<WithInput<ThresholdSettings, ThresholdInput>>, threshold_datasets},
      {"timeline", "Bursts, turmoil, synchrony and defectors from coded video",
       make<WithInput<TimelineSettings, VideoInput>>, timeline_datasets},
      {"trace", "Cooperation over time: how soon a burst comes, and who starts it",
       make<WithInput<TraceSettings, TraceInput>>, trace_datasets},
      {.name = "transfer",
       .summary = "Which series drives which: direct flows and transfer entropy, tested",
       .make = make<WithInput<TransferSettings, CovariatesInput>>,
       .datasets = transfer_datasets,
       .extendable = true}};
  return entries;
}

Commands phase_commands() {
  static const std::vector<CommandEntry> entries{
      {"locking", "Each pair's phase-locking at every period and sample, from 0 to 1",
       make<WithInput<PairLockingSettings, SeriesInput>>, phase_datasets},
      {"wavelet", "Each channel's Morlet coefficients at every period and sample",
       make<WithInput<WaveletSettings, SeriesInput>>, phase_datasets}};
  return entries;
}

}  // namespace crowdspin::commands
