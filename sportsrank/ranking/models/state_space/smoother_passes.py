"""The smoother's passes along the teams' chains of match days."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import (
    BELIEF,
    NEVER,
    Dynamics,
    Record,
    Records,
    Step,
    expected_growth,
    fading,
    kalman_update,
    propagate,
    remembered,
    step,
    strength_variance,
)

_NONE = -1
# One team on one of its match days. Nodes are in order of day.
NODE = np.dtype(
    [
        ("team", "i4"),
        ("day", "i4"),
        ("previous", "i4"),
        ("next", "i4"),
        ("kept", "f8"),  # the share of the level that survives any absence
        ("level_left", "f8"),  # the shares that are left since the previous node
        ("form_left", "f8"),
        ("level_noise", "f8"),
        ("form_noise", "f8"),
        ("arrival", "f8"),  # what is added to the level before the day's matches
        ("growth", "f8"),  # what is added after them
    ]
)
# The belief after a node's matches, and then the gradient and information from those matches and
# all later ones, with respect to the belief before them.
_STATE = np.dtype(
    [
        *BELIEF,
        ("level_gradient", "f8"),
        ("form_gradient", "f8"),
        ("level_information", "f8"),
        ("shared_information", "f8"),
        ("form_information", "f8"),
    ]
)


@compiled
def build_chains(
    matches: Records,
    days: Records,
    newcomer: Floats,
    size: int,
    dynamics: Dynamics,
    nodes: Records,
    sides: Ints,
) -> int:
    """Fill in the nodes and each match's sides. Returns the number of nodes."""
    latest, experience = np.full(size, _NONE), np.zeros(size, np.int64)
    count = 0
    for today in range(len(days)):
        day, first_today = days[today], count
        for k in range(2 * day.start, 2 * day.stop):
            team = matches[k // 2].away if k % 2 else matches[k // 2].home
            if latest[team] < first_today:
                node = nodes[count]
                node.team, node.day, node.previous, node.next = team, today, latest[team], _NONE
                waited, seasons = -NEVER, 0.0
                if node.previous != _NONE:
                    nodes[node.previous].next = count
                    last = days[nodes[node.previous].day]
                    waited, seasons = day.clock - last.clock, day.season - last.season
                elif not day.established:
                    experience[team] = _NONE
                by = step(dynamics, waited, seasons, day.established)
                node.kept = remembered(dynamics, waited)
                node.level_left, node.form_left = by.level, by.form
                node.level_noise, node.form_noise = by.level_noise, by.form_noise
                node.arrival, node.growth = by.renewal * newcomer[today], 0.0
                latest[team] = count
                count += 1
            sides[k // 2, k % 2] = latest[team]
            if experience[team] != _NONE:
                nodes[latest[team]].growth += expected_growth(dynamics, experience[team], 1)
                experience[team] += 1
    return count


@compiled
def variances(nodes: Records, precision: Floats, backwards_too: bool) -> Records:
    """The variances along every chain. The last state, all zeros, stands for no node."""
    states = np.zeros(len(nodes) + 1, _STATE)
    for n in range(len(nodes)):
        node, state = nodes[n], states[n]
        by = Step(node.level_left, node.form_left, 0.0, node.level_noise, node.form_noise)
        propagate(states[node.previous], by, 0.0, state)
        kalman_update(state, precision[n], 0.0)
    for n in range(len(nodes) - 1 if backwards_too else -1, -1, -1):
        state, later, link = states[n], states[nodes[n].next], nodes[nodes[n].next]
        level = link.level_left**2 * later.level_information
        shared = link.level_left * link.form_left * later.shared_information
        form = link.form_left**2 * later.form_information
        level_gain = precision[n] * (state.level_variance + state.covariance)
        form_gain = precision[n] * (state.covariance + state.form_variance)
        via_level = level * level_gain + shared * form_gain
        via_form = shared * level_gain + form * form_gain
        both = via_level * level_gain + via_form * form_gain
        both += precision[n] * (1 - level_gain - form_gain)
        state.level_information = level - 2 * via_level + both
        state.shared_information = shared - via_level - via_form + both
        state.form_information = form - 2 * via_form + both
    return states


@compiled
def smooth(
    team: Ints, terms: Floats, size: int, inputs: Floats, gradient: Floats, work: Floats
) -> Floats:
    """Every node's smoothed strength, given its precision times its observed strength.

    Each row of ``terms`` has the shares of level and form left, their gains, and the precision.
    ``work`` is left with each node's filtered level and form, and the gradients from later on.
    """
    strength, running = np.empty(len(team)), np.zeros((size, 2))
    for n in range(len(team)):
        level_left, form_left, level_gain, form_gain, precision = terms[n]
        level, form = level_left * running[team[n], 0] + inputs[n], form_left * running[team[n], 1]
        surprise = gradient[n] - precision * (level + form)
        work[n, 0] = running[team[n], 0] = level + level_gain * surprise
        work[n, 1] = running[team[n], 1] = form + form_gain * surprise
    running[:] = 0.0
    for n in range(len(team) - 1, -1, -1):
        level_left, form_left, level_gain, form_gain, precision = terms[n]
        level, form = running[team[n], 0], running[team[n], 1]
        strength[n] = work[n, 0] + work[n, 1] + level_gain * level + form_gain * form
        surprise = gradient[n] - precision * strength[n]
        work[n, 2], work[n, 3] = level + surprise, form + surprise
        running[team[n], 0], running[team[n], 1] = level_left * work[n, 2], form_left * work[n, 3]
    return strength


@compiled
def look_up(
    questions: Records,
    context: tuple[Records, Records, Records, Floats],
    size: int,
    dynamics: Dynamics,
    hindsight: bool,
) -> tuple[Floats, Floats]:
    """The mean and variance of strengths at any moments, from the nodes on either side."""
    nodes, states, days, newcomer = context
    before, after = np.full(size, _NONE), np.full(size, _NONE)
    for n in range(len(nodes)):
        if nodes[n].previous == _NONE:
            after[nodes[n].team] = n
    found, now = np.empty((2, len(questions))), np.empty(1, _STATE)[0]
    passed = 0
    for q in range(len(questions)):
        question = questions[q]
        while passed < len(nodes) and days[nodes[passed].day].day <= question.known:
            before[nodes[passed].team], after[nodes[passed].team] = passed, nodes[passed].next
            passed += 1
        today = nodes[max(passed - 1, 0)].day
        last, coming = before[question.home], after[question.home]
        waited, seasons = -NEVER, 0.0
        if last != _NONE:
            then = days[nodes[last].day]
            waited, seasons = question.clock - then.clock, question.season - then.season
        elif hindsight and coming != _NONE:
            today = nodes[coming].day
        by = step(dynamics, waited, seasons, days[today].established)
        propagate(states[last], by, newcomer[today], now)
        found[0, q], found[1, q] = now.level + now.form, strength_variance(now)
        if hindsight and coming != _NONE:
            then = days[nodes[coming].day]
            level, form = fading(
                dynamics, then.clock - question.clock, then.season - question.season
            )
            level *= nodes[coming].kept / remembered(dynamics, waited)
            shift, narrowing = _hindsight(now, level, form, states[coming])
            found[0, q] += shift
            found[1, q] -= narrowing
    return found[0], found[1]


@compiled
def _hindsight(
    now: Record, level_left: float, form_left: float, later: Record
) -> tuple[float, float]:
    """How far later matches move a strength, and how much of its variance they remove."""
    level = level_left * (now.level_variance + now.covariance)
    form = form_left * (now.covariance + now.form_variance)
    return (
        level * later.level_gradient + form * later.form_gradient,
        level**2 * later.level_information
        + 2 * level * form * later.shared_information
        + form**2 * later.form_information,
    )
