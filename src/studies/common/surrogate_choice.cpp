#include "crowdspin/studies/surrogate_choice.hpp"

#include "crowdspin/core/error.hpp"

namespace crowdspin::studies {

void SurrogateChoice::declare(settings::Set& set, const std::string& purpose,
                              std::string_view usual_kept_period) {
  set.add("surrogate-method", method,
          settings::choices_of<signal::SurrogateMethod>(signal::surrogate_method_names), purpose);
  set.add("iterations", iterations, "The rounds of iaaft").within(1, 1e6);
  set.add("kept-period", kept_period,
          fmt::format("truncated keeps the phases of longer periods; by default {}",
                      usual_kept_period))
      .above(0);
}

void SurrogateChoice::refuse_without(signal::SurrogateMethod needed, const settings::Given& given,
                                     settings::Given::Names names) const {
  if (method == needed) return;
  given.refuse(names, fmt::format("without --surrogate-method {}", name_of(needed)));
}

void SurrogateChoice::refuse_idle(const settings::Given& given) const {
  refuse_without(signal::SurrogateMethod::iaaft, given, {"iterations"});
  refuse_without(signal::SurrogateMethod::truncated, given, {"kept-period"});
}

signal::SurrogateSettings SurrogateChoice::resolve(const Series& series,
                                                   double usual_kept_period) const {
  if (!kept_period) return {method, iterations, usual_kept_period};
  const double kept = series.to_samples(*kept_period, "--kept-period");
  const auto samples = static_cast<double>(series.samples());
  if (kept <= 2 || kept >= samples) {
    throw InputError(
        "--kept-period must lie between {} and the record's {}, or it keeps all phases or none.",
        series.describe_length(2), series.describe_length(samples));
  }
  return {method, iterations, kept};
}

}  // namespace crowdspin::studies
