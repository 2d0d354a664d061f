"""Kernel Tuner's strategies, as flags and budgets of `hone tune`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyopencl

from hone.space import Json

USUAL_SECONDS, UNLIMITED_SECONDS = 60, 30 * 86400
# Hone's guided search stands in for each of the optimizers.
OPTIMIZERS = """adaptive_tabu_greywolf basinhopping bayes_opt diff_evo dual_annealing firefly_algorithm
    genetic_algorithm greedy_ils greedy_mls hybrid_vndx minimize mls ordered_greedy_mls pso pyatf_strategies
    simulated_annealing skopt"""
STRATEGIES = {
    **dict.fromkeys([*OPTIMIZERS.split(), "guided"], "guided"),
    **dict.fromkeys(["random_sample", "random"], "random"),
    **dict.fromkeys(["brute_force", "exhaustive"], "exhaustive"),
}
LIMITS = {"max_fevals": "ConfigurationCount", "fraction": "ConfigurationFraction"}


def device_flags(device: int | str | None, platform: int | None) -> list[object]:
    """Hone counts the devices of all OpenCL platforms in one row."""
    if platform and not isinstance(device, str):
        device = (device or 0) + sum(len(each.get_devices()) for each in pyopencl.get_platforms()[:platform])
    return [] if device is None else ["--device", device]


@dataclass
class Search:
    strategy: str | None
    options: Mapping[str, Any] | None
    budget: float | None
    seed: int | None

    def flags(self) -> list[object]:
        if self.strategy is not None and self.strategy not in STRATEGIES:
            raise NotImplementedError(f"Hone lacks the strategy {self.strategy!r}; it has {', '.join(STRATEGIES)}")
        seed = [] if self.seed is None else ["--seed", self.seed]
        return ["--strategy", STRATEGIES[self.strategy or "guided"], *seed]

    def budgets(self) -> list[Json]:
        options = self.options or {}
        counts = [{"Type": kind, "BudgetValue": options[key]} for key, kind in LIMITS.items() if options.get(key)]
        usual = UNLIMITED_SECONDS if counts or self.strategy == "brute_force" else USUAL_SECONDS
        return [{"Type": "TuningDuration", "BudgetValue": self.budget or options.get("time_limit") or usual}, *counts]
