"""The smoother. Each team's match days form a chain, and matches tie the chains together.

One chain is smoothed in a pass forward and a pass back. That is the preconditioner for conjugate
gradients over all of them, which gives the exact posterior means at a cost in step with the
number of matches.
"""

from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.progress import report
from sportsrank.ranking.models.state_space.dynamics import (
    BELIEF,
    NEVER,
    Dynamics,
    Record,
    Records,
    fading,
    grown,
    learn,
    move,
    remembered,
    step,
    strength_variance,
)

_NONE = -1
# One team on one of its match days. Nodes are in order of day.
_NODE = np.dtype(
    [
        ("team", "i4"),
        ("day", "i4"),
        ("previous", "i4"),
        ("next", "i4"),
        ("kept", "f8"),  # after an absence
        ("level_left", "f8"),  # since the previous node
        ("form_left", "f8"),
        ("level_noise", "f8"),
        ("form_noise", "f8"),
        ("arrival", "f8"),  # what is added to the level before the day's matches
        ("growth", "f8"),  # and after them
    ]
)
# The belief after a node's matches, then what they and all later ones add to the belief before.
_STATE = np.dtype(
    BELIEF
    + [
        (name, "f8")
        for name in ("level_pull", "form_pull", "level_news", "shared_news", "form_news")
    ]
)

_MOST_ITERATIONS = 200
# The typical correction that another pass would make, in standard errors.
_TOLERANCE = 3e-4


class Chains:
    """The linear Gaussian model that the filter's sites make."""

    def __init__(
        self,
        matches: Records,
        days: Records,
        sites: Records,
        newcomer: Floats,
        size: int,
        dynamics: Dynamics,
    ) -> None:
        self.days, self.size, self.dynamics = days, size, dynamics
        self.weight: Floats = np.ascontiguousarray(sites["weight"])
        self._gap, self._newcomer = sites["gap"], newcomer
        nodes = np.empty(2 * len(matches), _NODE)
        self.sides: Ints = np.empty((len(matches), 2), np.int32)
        """Each match's home and away node."""
        self.nodes: Records = nodes[
            : _link(matches, days, newcomer, size, dynamics, nodes, self.sides)
        ]
        self._precision = self._by_node(self.weight, self.weight)

    def means(self, questions: Records) -> Floats:
        """The strength of each question's home team, from all the matches."""
        return self._look_up(questions, self._solved[1], hindsight=True)[0]

    def means_if_constant(self, questions: Records) -> Floats:
        """How far from the truth those would be with no luck, were each team always its average."""
        team = self.nodes["team"]
        total = np.bincount(team, self._precision * self._solved[0], self.size)
        average = total / np.maximum(np.bincount(team, self._precision, self.size), 1e-12)
        _, states = self._solve(average[team[self.sides]] @ [1, -1])
        return self._look_up(questions, states, hindsight=True)[0] - average[questions["home"]]

    def variances(self, questions: Records, *, hindsight: bool) -> Floats:
        """Of those strengths, if the errors of different teams were independent."""
        return self._look_up(questions, self._doubted, hindsight=hindsight)[1]

    @cached_property
    def discounted(self) -> Floats:
        """Each match's weight to its home and away side, less the doubt about the opponent."""
        variance = self._gains.sum(axis=1)[self.sides[:, ::-1]]
        weight = self.weight[:, None]
        return weight * (1 - weight * variance)

    @cached_property
    def _states(self) -> Records:
        return _spread(self.nodes, self._precision, False)

    @cached_property
    def _gains(self) -> Floats:
        states = self._states[:-1]
        variances = np.column_stack((states["level_variance"], states["form_variance"]))
        return variances + states["covariance"][:, None]

    @cached_property
    def _doubted(self) -> Records:
        return _spread(self.nodes, self._by_node(*self.discounted.T), True)

    @cached_property
    def _solved(self) -> tuple[Floats, Records]:
        return self._solve(self._gap)

    def _solve(self, gap: Floats) -> tuple[Floats, Records]:
        """Each node's strength and state, given each match's observed gap.

        The system is (M - N) x = b, where M holds the chains and N joins opponents.
        """
        nodes = self.nodes
        links = np.column_stack(
            (nodes["level_left"], nodes["form_left"], self._gains, self._precision)
        )
        team, work = np.ascontiguousarray(nodes["team"]), np.empty((len(nodes), 4))
        inputs = (
            nodes["arrival"]
            + nodes["level_left"] * np.append(nodes["growth"], 0)[nodes["previous"]]
        )
        no_inputs = np.zeros(len(nodes))

        def smooth(pull: Floats, inputs: Floats = no_inputs) -> Floats:
            return _smooth(team, links, self.size, inputs, pull, work)

        def opponents(strength: Floats) -> Floats:
            return _opponents(self.sides, self.weight, strength)

        observed = self._by_node(self.weight * gap, -self.weight * gap)
        strength = smooth(observed, inputs)
        residual = opponents(strength)
        direction, m_direction = smooth(residual), residual.copy()
        error = residual @ direction
        for done in range(_MOST_ITERATIONS):
            if error <= _TOLERANCE**2 * len(nodes):
                break
            report("Looking back", done, _MOST_ITERATIONS)
            image = m_direction - opponents(direction)
            length = error / (direction @ image)
            strength += length * direction
            residual -= length * image
            smoothed = smooth(residual)
            error, last_error = residual @ smoothed, error
            direction = smoothed + error / last_error * direction
            m_direction = residual + error / last_error * m_direction
        report("Looking back", _MOST_ITERATIONS, _MOST_ITERATIONS)

        smooth(observed + opponents(strength), inputs)
        states = self._states.copy()
        for column, key in enumerate(("level", "form", "level_pull", "form_pull")):
            states[key][:-1] = work[:, column]
        states["level"][:-1] += nodes["growth"]
        return strength, states

    def _by_node(self, home: Floats, away: Floats) -> Floats:
        count = len(self.nodes)
        return np.bincount(self.sides[:, 0], home, count) + np.bincount(
            self.sides[:, 1], away, count
        )

    def _look_up(self, questions: Records, states: Records, *, hindsight: bool) -> Floats:
        context = (self.nodes, states, self.days, self._newcomer)
        return _look_up(questions, context, self.size, self.dynamics, hindsight)


@compiled
def _link(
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
                node.kept, node.level_left, node.form_left = (
                    remembered(dynamics, waited),
                    by.level,
                    by.form,
                )
                node.level_noise, node.form_noise = by.level_noise, by.form_noise
                node.arrival, node.growth = by.renewal * newcomer[today], 0.0
                latest[team] = count
                count += 1
            sides[k // 2, k % 2] = latest[team]
            if experience[team] != _NONE:
                nodes[latest[team]].growth += grown(dynamics, experience[team], 1)
                experience[team] += 1
    return count


@compiled
def _spread(nodes: Records, precision: Floats, with_news: bool) -> Records:
    """The variances along every chain. The last state, all zeros, stands for no node."""
    states = np.zeros(len(nodes) + 1, _STATE)
    for n in range(len(nodes)):
        node, state, last = nodes[n], states[n], states[nodes[n].previous]
        state.level_variance = node.level_left**2 * last.level_variance + node.level_noise
        state.covariance = node.level_left * node.form_left * last.covariance
        state.form_variance = node.form_left**2 * last.form_variance + node.form_noise
        learn(state, precision[n], 0.0)
    for n in range(len(nodes) - 1 if with_news else -1, -1, -1):
        state, later, link = states[n], states[nodes[n].next], nodes[nodes[n].next]
        level = link.level_left**2 * later.level_news
        shared = link.level_left * link.form_left * later.shared_news
        form = link.form_left**2 * later.form_news
        level_gain = precision[n] * (state.level_variance + state.covariance)
        form_gain = precision[n] * (state.covariance + state.form_variance)
        via_level = level * level_gain + shared * form_gain
        via_form = shared * level_gain + form * form_gain
        both = via_level * level_gain + via_form * form_gain
        both += precision[n] * (1 - level_gain - form_gain)
        state.level_news = level - 2 * via_level + both
        state.shared_news = shared - via_level - via_form + both
        state.form_news = form - 2 * via_form + both
    return states


@compiled
def _smooth(
    team: Ints, links: Floats, size: int, inputs: Floats, pull: Floats, work: Floats
) -> Floats:
    """Every node's smoothed strength, given its ``pull``: precision times observed strength.

    Leaves in ``work`` each node's filtered level and form, and the pulls on them from later on.
    """
    strength, running = np.empty(len(team)), np.zeros((size, 2))
    for n in range(len(team)):
        level = links[n, 0] * running[team[n], 0] + inputs[n]
        form = links[n, 1] * running[team[n], 1]
        surprise = pull[n] - links[n, 4] * (level + form)
        work[n, 0] = running[team[n], 0] = level + links[n, 2] * surprise
        work[n, 1] = running[team[n], 1] = form + links[n, 3] * surprise
    running[:] = 0.0
    for n in range(len(team) - 1, -1, -1):
        level, form = running[team[n], 0], running[team[n], 1]
        strength[n] = work[n, 0] + work[n, 1] + links[n, 2] * level + links[n, 3] * form
        surprise = pull[n] - links[n, 4] * strength[n]
        work[n, 2], work[n, 3] = level + surprise, form + surprise
        running[team[n], 0], running[team[n], 1] = (
            links[n, 0] * work[n, 2],
            links[n, 1] * work[n, 3],
        )
    return strength


@compiled
def _opponents(sides: Ints, weight: Floats, strength: Floats) -> Floats:
    """For each node, the weighted sum of its opponents' strengths."""
    total = np.zeros(len(strength))
    for k in range(len(weight)):
        total[sides[k, 0]] += weight[k] * strength[sides[k, 1]]
        total[sides[k, 1]] += weight[k] * strength[sides[k, 0]]
    return total


@compiled
def _look_up(
    questions: Records,
    context: tuple[Records, Records, Records, Floats],
    size: int,
    dynamics: Dynamics,
    hindsight: bool,
) -> Floats:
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
        move(
            states[last],
            step(dynamics, waited, seasons, days[today].established),
            newcomer[today],
            now,
        )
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
    return found


@compiled
def _hindsight(
    now: Record, level_left: float, form_left: float, later: Record
) -> tuple[float, float]:
    """How far later matches move a strength, and how much of its variance they remove."""
    level = level_left * (now.level_variance + now.covariance)
    form = form_left * (now.covariance + now.form_variance)
    return (
        level * later.level_pull + form * later.form_pull,
        level**2 * later.level_news
        + 2 * level * form * later.shared_news
        + form**2 * later.form_news,
    )
