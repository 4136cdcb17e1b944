"""How well a model predicts: its entropy, its likelihood, and the choice among models."""

from ..result import Result
from ..section import Section
from ..style import count

_MEANINGS = {
    "independent": "Couplings do not help to predict them.",
    "pairwise": "Couplings help to predict them, and the number of up spins adds nothing clear.",
    "K-pairwise": "Pairs are not enough: fitting the number of up spins predicts them better.",
}


def describe_use(result: Result, section: Section) -> None:
    if "/held_out/chosen" in result:
        chosen = result.text("/held_out/chosen")
        section.verdict("absent" if chosen == "independent" else "found",
                        f"Held-out blocks of time favour the {chosen} model.", _MEANINGS[chosen])
    if "/maxent/solver" in result:
        return
    facts = [f"The model's entropy is {result.number('/maxent/entropy'):.3f} bits."]
    if "/draws" in result:
        facts.append(f"{count(result.shape('/draws/spins')[1], 'sample')} drawn from it.")
    if "/maxent/log_likelihood" in result:
        facts.insert(0, "Under the fitted model, the input has a log-likelihood of "
                     f"{result.number('/maxent/log_likelihood'):.3f} bits a sample.")
    section.verdict("found", facts[0], " ".join(facts[1:]))


def tabulate_use(result: Result, section: Section) -> None:
    if "/maxent/entropy" not in result:
        return
    section.heading("Entropy and likelihood")
    names = {"entropy": "entropy (bits)", "log_partition": "ln Z"}
    section.table("entropy", "Of the model. The errors are those of sampling it, and 0 where all "
                  "its states are summed.", {
                      "quantity": list(names.values()),
                      "value": [result.number(f"/maxent/{name}") for name in names],
                      "standard error": [result.number(f"/maxent/{name}_error") for name in names]})
    if "/held_out/chosen" in result:
        section.table("held-out", "Each model's mean log-likelihood on blocks of time that it was "
                      "not fitted to, in bits a sample. The K-pairwise model also fits how often "
                      "each number of spins is up.", {
                          "model": result.texts("/held_out/model"),
                          "log-likelihood": result.array("/held_out/log_likelihood"),
                          "gain over the row above": result.array("/held_out/gain"),
                          "standard error": result.array("/held_out/gain_error")})
