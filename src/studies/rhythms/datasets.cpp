#include "crowdspin/studies/rhythms.hpp"
#include "studies/common/minima.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {
namespace {

std::vector<tasks::Dataset> timing_datasets(const std::string& axis) {
  using enum tasks::Drift;
  return {
      {"alignment", axis, "1", links,
       "The pairs' mean cosine of their phase difference: 1 in step, 0 by chance"},
      {"alignment_interval", axis + " bound", "1", links, "Its 95% interval"},
      {"lead", axis + " channel", "samples", spin_jumps,
       "How much earlier each channel is than the channels' mean; NaN for one that takes no part"},
      {"lead_interval", axis + " channel bound", "samples", spin_jumps, "Its 95% interval"}};
}

}  // namespace

const Catalogue& rhythms_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = series_datasets();
    all.add("/verdicts", {{"tone", "verdict", "text", rounding, "found, absent or caution"},
                          {"text", "verdict", "text", rounding, "Each verdict, as in the summary"},
                          {"detail", "verdict", "text", quotation, "Its evidence"}});
    all.add("/null",
            {{"cycle", "", "samples", links, "The schedule that the nulls keep; 1 for none"},
             {"shifts", "", "text", rounding, "By what the channels are shifted"},
             {"background", "", "text", rounding,
              "What the second null keeps: swell, weekends or none"},
             {"significance", "", "1", rounding, "The level of each family of tests"}});
    all.add(
        "/sync",
        {{"period", "period", "samples", rounding, "The grid of periods"},
         {"threshold", "period", "1", links, "The locking that makes a link"},
         {"link_rate", "period", "1", links, "The share of usable pairs and times that are linked"},
         {"surrogate_link_rate", "surrogate period", "1", redrawn, "The same for shifted channels"},
         {"expected_link_rate", "period", "1", links,
          "What the cycle and the background alone give. It and the next two are stored when bands "
          "are sought"},
         {"excess_trend", "period", "1", links, "The trend of the link rate's excess over that"},
         {"power", "period", "1", links, "The channels' mean power, without the cycle"},
         {"links", "period link_time", "pairs", link_counts,
          "The linked pairs, as means over links_step samples; NaN where none is usable"},
         {"links_step", "", "samples", rounding, "1 for records of up to 32,768 samples"},
         {"activity_window", "", "samples", rounding, "The window of the activity mask"},
         {"active_share", "channel", "1", links,
          "The share of the time that each channel is active"}});
    all.add(
        "/sync/background",
        {{"period", "background_period", "samples", links,
          "The periods of the second null, if there is one, with the bands first"},
         {"surrogate_link_rate", "surrogate background_period", "1", redrawn, "Its link rates"}});
    all.add(
        "/bands",
        {{"period", "band", "samples", links, "Each band's period, fastest first"},
         {"first_period", "band", "samples", links,
          "The shortest period at which its peak has a third of its height"},
         {"last_period", "band", "samples", links, "The longest such period"},
         {"harmonic", "band", "1", links, "The harmonic of the cycle that it lies on; 0 for none"},
         {"link_rate", "band", "1", links, "Its link rate"},
         {"null_link_rate", "band", "1", links, "The surrogates' mean link rate"},
         {"effect", "band", "standard deviations", link_effect,
          "How far the link rate lies above that"},
         {"p_value", "band", "1", counted_p, "Corrected for all periods and measures"},
         {"linked_share", "band channel partner", "1", links,
          "The share of the record in which each pair is linked"}});
    all.add("/bands", timing_datasets("band"));
    all.add("/bands", {{"order", "band link_time", "1", spin_jumps,
                        "Kuramoto's order parameter over time: 1 while all channels are in step"}});
    all.add("/cycles",
            {{"period", "cycle", "samples", links,
              "Each steady cycle that the channels share, fastest first"},
             {"p_value", "cycle", "1", links,
              "That fewer than two channels have it, corrected for all periods"},
             {"strength", "cycle", "1", links,
              "The share of a channel's variance that it adds to faster cycles, as a mean"}});
    all.add("/cycles", timing_datasets("cycle"));
    all.add("/broad",
            {{"p_value", "", "1", counted_p,
              "Of dependence at most periods outside the bands; 1 if it shows at fewer"}});
    all.add("/agreement", {{"period", "agreement_period", "samples", links,
                            "The bands, and then 20 periods a decade if bands are sought"},
                           {"alignment", "agreement_period", "1", links, "The alignment at each"},
                           {"surrogate_alignment", "surrogate agreement_period", "1", redrawn,
                            "The same for shifted channels"},
                           {"lagged_locking", "agreement_period", "1", links,
                            "In its place with --measure lagged: the pairs' mean steady locking"},
                           {"surrogate_lagged_locking", "surrogate agreement_period", "1", redrawn,
                            "The same for shifted channels"}});
    all.add("/pairs",
            {{"locking", "band channel partner", "1", links,
              "Each pair's locking over the whole record, by --measure"},
             {"coherence", "band channel partner", "1", links,
              "Its squared coherence, in which amplitudes count too"},
             {"phase_lag", "band channel partner", "radians", spin_jumps,
              "The angle by which the partner lags behind the channel"},
             {"p_value", "band channel partner", "1", counted_p,
              "Of its steady locking, corrected for all pairs of the significant bands"}});
    all.add(covariate_datasets());
    all.add("/covariates", {{"explained", "channel", "1", links,
                             "The share of each channel's variance that they account for"}});
    all.add("/contrast",
            {{"condition", "condition", "text", input,
              "The two spans of --split, or the values of --condition-column"},
             {"alignment", "band condition", "1", links, "The alignment in each"},
             {"alignment_difference", "band", "1", links, "The second less the first"},
             {"alignment_difference_interval", "band bound", "1", links, "Its 95% interval"},
             {"link_rate", "band condition", "1", links, "The link rate in each, on one threshold"},
             {"link_rate_difference", "band", "1", links, "The second less the first"},
             {"link_rate_difference_interval", "band bound", "1", links, "Its 95% interval"},
             {"p_value", "band", "1", counted_p,
              "Of either difference, corrected for both and for the significant bands"}});
    all.add("/episodes",
            {{"band", "episode", "index", spin_jumps, "The band of each unbroken link"},
             {"channels", "episode member", "index", spin_jumps, "Its two channels"},
             {"span", "episode end", "samples", spin_jumps,
              "Its first sample, and the one after its last"}});
    all.add(
        "/stability",
        {{"wavelet_width", "wavelet_width", "periods", rounding, "The widths that are compared"},
         {"period", "period", "samples", rounding, "The periods over which the rates are averaged"},
         {"change_rate", "wavelet_width", "changes per pair and cycle", links,
          "How often links begin or end"},
         {"surrogate_change_rate", "surrogate wavelet_width", "changes per pair and cycle", redrawn,
          "The same for 9 surrogates"}});
    all.add("/models",
            {{"h", "band channel", "1", spin_fit,
              "The fields of each band's model, for spins of -1 and 1"},
             {"J", "band channel partner", "1", spin_fit, "Its couplings"},
             {"solver", "", "text", rounding, "The solver that was used"},
             {"converged", "band", "1", spins, "1 if the fit converged"},
             {"temperature", "temperature", "1", rounding, "The grid of the heat capacity"},
             {"heat_capacity", "band temperature", "per channel", spins,
              "The heat capacity, divided by the number of channels", "/range/heat_capacity"},
             {"shifted_heat_capacity", "band temperature", "per channel", spin_jumps,
              "The same after each spin is shifted in time by its own offset"},
             {"traded_heat_capacity", "band temperature", "per channel", spin_jumps,
              "The same after spins trade their up times, which keeps only a common drive"},
             {"drive_share", "band", "1", spin_jumps,
              "The share of the peak's excess over the shifted spins' that the traded spins have "
              "too; NaN without a clear excess"},
             {"drive_share_low", "band", "1", spin_jumps, "The low end of its 95% interval"},
             {"drive_share_high", "band", "1", spin_jumps, "The high end"},
             {"peak_height", "band", "per channel", spins, "The height of its peak",
              "/models/surrogate_peak_height"},
             {"peak_temperature", "band", "1", spins, "Where it peaks",
              "/models/surrogate_peak_temperature"},
             {"surrogate_peak_height", "surrogate band", "per channel", redrawn,
              "The height for shifted channels"},
             {"surrogate_peak_temperature", "surrogate band", "1", redrawn, "Where theirs peaks"},
             {"heat_capacity_effect", "band", "standard deviations", spin_effect,
              "How far the peak lies above the surrogates' mean"},
             {"heat_capacity_p_value", "band", "1", counted_p,
              "The p-value of that excess, which is the one to publish"},
             {"heat_capacity_own_p_value", "band", "1", counted_p,
              "The same whether or not the band is significant, so not valid by itself"},
             {"transitions", "band", "1", spin_jumps, "The changes of state in the record"},
             {"negative_coupling_share", "band", "1", spin_jumps,
              "The share of the couplings that are negative"}});
    all.add(rhythms_minima.datasets("spin", spin_jumps));
    all.add("/minima", {{"band", "minimum", "index", spin_jumps, "Each state's band"}});
    all.add("/zipf", {{"rank", "rank", "1", spin_jumps, "Ranks of states, by falling probability"},
                      {"data_probability", "band rank", "1", spin_jumps,
                       "The probability of the state of each rank, in the data"},
                      {"model_probability", "band rank", "1", spin_jumps, "The same in the model"},
                      {"data_slope", "band", "1", spin_jumps,
                       "Of log probability against log rank, in the data"},
                      {"model_slope", "band", "1", spin_jumps, "The same in the model"},
                      {"shifted_probability", "band rank", "1", spin_jumps,
                       "The frequency of the state of each rank among the shifted spins"},
                      {"shifted_slope", "band", "1", spin_jumps, "Their Zipf slope"},
                      {"traded_probability", "band rank", "1", spin_jumps,
                       "The same frequency among the traded spins"},
                      {"traded_slope", "band", "1", spin_jumps, "Their Zipf slope"}});
    all.add("/subsets", {{"size", "size", "channels", rounding,
                          "The sizes of the random subsets that were refitted"},
                         {"multi_information_ratio", "band size subset", "1", spins,
                          "Each subset's multi-information ratio"},
                         {"peak_height", "band size subset", "per channel", spins,
                          "The peak of its heat capacity, divided by its size"},
                         {"heat_capacity", "band size temperature", "per channel", spins,
                          "The subsets' mean heat capacity"}});
    all.add(
        "/flows",
        {{"entropy", "source target", "bits", spins,
          "Transfer entropy between the bands' energies, as a mean over the lags",
          "/flows/surrogate_entropy"},
         {"effect", "source target", "standard deviations", spin_effect,
          "How far it lies above the nearest of the three nulls"},
         {"p_value", "source target", "1", counted_p,
          "The largest p-value of the three nulls and the two bands, which is the one to publish"},
         {"own_p_value", "source target", "1", counted_p,
          "The same whether or not the bands are significant, so not valid by itself"},
         {"lag", "lag", "samples", rounding, "The lags"},
         {"entropy_by_lag", "source target lag", "bits", spin_jumps, "The entropy at each lag"},
         {"upward", "source distance", "1", spin_jumps,
          "The flow to the band so many places slower, over the source's largest upward flow"},
         {"downward", "source distance", "1", spin_jumps, "The same to faster bands"},
         {"surrogate_entropy", "surrogate source target", "bits", redrawn,
          "The flows of shifted channels"},
         {"rotated_entropy", "surrogate source target", "bits", redrawn,
          "The flows from a rotated source"},
         {"exchanged_entropy", "surrogate source target", "bits", redrawn,
          "The flows from a source whose cycles were exchanged"},
         {"classes", "classes", "1", rounding, "Other numbers of classes of energy"},
         {"entropy_by_classes", "classes source target", "bits", spin_jumps,
          "The flows with each of them"}});
    all.add(
        "/range",
        {{"heat_capacity", "surrogate band temperature", "per channel", redrawn,
          "The heat capacity of 19 surrogates. This group holds the ranges that the figures shade"},
         {"zipf_probability", "surrogate band rank", "1", redrawn_ranks,
          "Their models' probabilities by rank"},
         {"zipf_slope", "surrogate band", "1", redrawn, "Their Zipf slopes"},
         {"transitions", "surrogate band", "1", redrawn, "Their changes of state"},
         {"negative_coupling_share", "surrogate band", "1", redrawn,
          "Their shares of negative couplings"},
         {"minima", "surrogate band", "1", redrawn, "Their numbers of metastable states"},
         {"multi_information_ratio", "surrogate band size", "1", redrawn,
          "Their subsets' median ratio"},
         {"subset_peak_height", "surrogate band size", "per channel", redrawn,
          "Their subsets' mean peak"},
         {"entropy_by_lag", "flow_surrogate source target lag", "bits", redrawn,
          "Their flows at each lag; of fewer than 19 if the tests have fewer"}});
    all.add({{},
             {{"band", Kind::values, "/bands/period"},
              {"cycle", Kind::values, "/cycles/period"},
              {"agreement_period", Kind::values, "/agreement/period"},
              {"bound", Kind::names, "", {"low", "high"}},
              {"source", Kind::values, "/bands/period"},
              {"target", Kind::values, "/bands/period"},
              {"background_period", Kind::values, "/sync/background/period"},
              {"temperature", Kind::values, "/models/temperature"},
              {"rank", Kind::values, "/zipf/rank"},
              {"size", Kind::values, "/subsets/size"},
              {"lag", Kind::values, "/flows/lag"},
              {"link_time", Kind::times, "/sync/links_step"},
              {"distance", Kind::from_one},
              {"end", Kind::names, "", {"start", "stop"}}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
