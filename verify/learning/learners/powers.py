"""Four ways to multiply a row vector by the n-th power of a sparse matrix.

States are numbered. Row i maps each successor of i to its weight, which is `scale` times its
probability. Vectors are dicts that leave out their zeros.
"""

from collections.abc import Mapping, Sequence

from flint import arb_mat, fmpq_mat

from verify.learning.learners.arithmetic import EXACT, Arithmetic, Mass, raised

Rows = Sequence[Mapping[int, Mass]]
Vector = dict[int, Mass]


def by_steps(rows: Rows, scale: int, vector: Vector, n: int, lift: Arithmetic) -> Vector:
    lifted = [[(target, lift(weight)) for target, weight in row.items()] for row in rows]
    for _ in range(n):
        moved: Vector = {}
        for state, mass in vector.items():
            for target, weight in lifted[state]:
                flow = mass * weight
                moved[target] = moved[target] + flow if target in moved else flow
        vector = moved
    total = raised(lift(scale), n)
    return {state: mass / total for state, mass in vector.items()}


def by_squaring(rows: Rows, scale: int, vector: Vector, n: int, lift: Arithmetic) -> Vector:
    size, matrix_type = len(rows), fmpq_mat if lift is EXACT else arb_mat
    matrix = matrix_type([[lift(row.get(j, 0)) / scale for j in range(size)] for row in rows])
    result = matrix_type([[vector.get(j, 0) for j in range(size)]])
    while n:
        if n & 1:
            result = result * matrix
        n >>= 1
        if n:
            matrix = matrix * matrix
    return dict(enumerate(result.entries()))


def by_inversion(
    rows: Rows, scale: int, vector: Vector, n: int, lift: Arithmetic, table: Sequence[Sequence[int]]
) -> Vector:
    """From state 0 alone, where a state is fixed by the set of examples that it has learnt.

    `table` gives each state's successor under each example. A state's chance of staying, to the
    n-th power, is the chance of having learnt nothing beyond it. Möbius inversion on the lattice
    of these sets takes one sweep for each example, over the moves that teach no earlier one.
    """
    learnt = [
        sum(1 << example for example, target in enumerate(targets) if target == state)
        for state, targets in enumerate(table)
    ]
    stay = [row.get(state, 0) for state, row in enumerate(rows)]
    powers = {weight: vector[0] * raised(lift(weight) / scale, n) for weight in set(stay)}
    masses = [powers[weight] for weight in stay]
    for example in reversed(range(len(table[0]))):
        earlier = (1 << example) - 1
        for state, targets in enumerate(table):
            target = targets[example]
            if target != state and not (learnt[state] ^ learnt[target]) & earlier:
                masses[target] -= masses[state]
    return dict(enumerate(masses))


def rising_order(rows: Rows) -> list[int] | None:
    """The states by their weight of staying put, if every move raises it.

    So it is with version spaces: an example that has been learnt changes nothing again.
    """
    stay = [row.get(state, 0) for state, row in enumerate(rows)]
    for state, row in enumerate(rows):
        if any(stay[target] <= stay[state] for target in row if target != state):
            return None
    return sorted(range(len(rows)), key=stay.__getitem__)


def eigenvalue_terms(rows: Rows, order: Sequence[int]) -> int:
    """The number of products that `by_eigenvalues` takes."""
    numbers: dict[int, int] = {}
    inherited = [0] * len(rows)
    terms = 0
    for state in order:
        own = inherited[state] | 1 << numbers.setdefault(rows[state].get(state, 0), len(numbers))
        inherited[state] = 0
        terms += own.bit_count() * (len(rows[state]) + 2)
        for target in rows[state]:
            inherited[target] |= own
    return terms


def by_eigenvalues(
    rows: Rows, scale: int, vector: Vector, n: int, lift: Arithmetic, order: Sequence[int]
) -> Vector:
    """For a rising order, where the mass of a state after t moves is a sum of terms c * r^t.

    The rates r are the chances of staying, in it and in the states before it. A term c * r^t
    that flows into a state with rate s leaves c / (r - s) * (r^t - s^t) there.
    """
    inflow: dict[int, dict[int, Mass]] = {}
    powers: dict[int, Mass] = {}
    result: Vector = {}
    for state in order:
        stay = rows[state].get(state, 0)
        if stay not in powers:
            powers[stay] = raised(lift(stay) / scale, n)
        terms = {rate: flow / (rate - stay) for rate, flow in inflow.pop(state, {}).items()}
        terms[stay] = lift(vector.get(state, 0)) - sum(terms.values())
        result[state] = sum(factor * powers[rate] for rate, factor in terms.items())
        for target, weight in rows[state].items():
            if target != state:
                flows, lifted = inflow.setdefault(target, {}), lift(weight)
                for rate, factor in terms.items():
                    flow = factor * lifted
                    flows[rate] = flows[rate] + flow if rate in flows else flow
    return result
