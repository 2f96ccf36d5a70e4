"""Seeded statements that are true, or nearly so. Each is a dict in the form of the cases."""

import re
from fractions import Fraction
from random import Random

from tests.statements import load_cases

RELATIONS = ("<", "<=", "=", ">=", ">", "!=")
# Laws that hold only under some condition. A and B are real terms; M and N are integer terms.
LAWS = """
sqrt(A^2) = A; sqrt(A)^2 = A; sqrt(A*B) = sqrt(A)*sqrt(B); sqrt(A^2*B^2) = A*B; (A^2)^(1/2) = A
ln(A^2) = 2*ln(A); ln(A*B) = ln(A) + ln(B); ln(A^2) = 2*ln(abs(A)); exp(ln(A)) = A; A/A = 1
(A^2)^(3/2) = A^3; (A^2)^B = A^(2*B); (A^M)^N = A^(M*N); (A*B)^N = A^N*B^N; A^M*A^N = A^(M+N)
A^N > 0; A^N >= 0; A^(2*N) > 0; 0^N = 0; A^0 = 1; A^N/A = A^(N-1); A^(N+1) >= A^N; A^N <= 1
(-1)^N = 1; (-A)^N = -A^N; abs(A^N) = A^N; (A^N)^2 >= A^N; (-1)^(M*N) = (-1)^M; A^B >= A
1/A <= 1/B; A/B <= 1; A + 1/A >= 2; A*B/B = A; (A^2 - B^2)/(A - B) = A + B; A^2 >= A; A^2 > 0
abs(A + B) < abs(A) + abs(B); abs(A)/A = 1; max(A, B) > min(A, B); max(A, B)*A = max(A^2, A*B)
floor(A + B) = floor(A) + floor(B); floor(A) < A; ceil(A) = floor(A) + 1; floor(-A) = -floor(A)
floor(N/2) = N/2; floor(N/2) + floor((N+1)/2) = N; floor(A*N) = N*floor(A); N^2 > N; M*N >= M
ln(1 + A) < A; exp(A) > 1 + A; ln(A) >= 1 - 1/A; exp(A) <= 1 + A + A^2; exp(A) <= 1/(1 - A)
exp(A) >= 1 + A + A^2/2; tanh(A) <= A; sinh(A) >= A; cosh(A) < exp(A^2/2); A*ln(A) > -1/e
(1 + A)^N >= 1 + N*A; (1 - A)^N <= exp(-N*A); (1 + A)^B <= 1 + A*B; 2*sqrt(A*B) <= A + B
sqrt(A + B) < sqrt(A) + sqrt(B); A*ln(A/B) > A - B; 2^N > N^2; 2^N >= N + 1; log2(N) < N - 1
factorial(N) >= 2^N; factorial(N) = N*factorial(N - 1); factorial(N) > (N/e)^N; factorial(N) >= N
binomial(M, N) >= 1; binomial(M, N) = binomial(M, M - N); binomial(M, N) <= 2^M; binomial(A, N) >= 0
binomial(M, M) = 1; binomial(M, N) <= M^N
binomial(M, N)*factorial(N)*factorial(M - N) = factorial(M)
binomial(M + 1, N) = binomial(M, N) + binomial(M, N - 1); binomial(2*N, N) < 4^N
sum(1, k, M, N) = N - M + 1; sum(k, k, 1, N) = N*(N + 1)/2; sum(k^2, k, M, N) > 0
sum(A^k, k, 0, N)*(1 - A) = 1 - A^(N + 1); sum(A^k, k, 0, N) >= 1; sum(1/A, k, 1, N) = N/A
sum(1/(k*(k + 1)), k, 1, N) = 1 - 1/(N + 1); sum(1/k, k, M, N) <= 1 + ln(N)
sum(2^k, k, M, N) >= 2^N
sum(1/k^2, k, 1, N) < 2 - 1/N; sum(binomial(N, k), k, 0, N) = 2^N; sum((-1)^k, k, M, N) >= 0
sum(binomial(N, k)*A^k, k, 0, N) = (1 + A)^N; sum((-1)^k*binomial(N, k), k, 0, N) = 0
sum(k*binomial(N, k), k, 0, N) = N*2^(N - 1); sum(binomial(M, k), k, 0, N) <= (M + 1)^N
sum(sqrt(k), k, 1, N) < N*sqrt(N); sum(1/sqrt(k), k, 1, N) <= 2*sqrt(N) - 1; sum(A, k, 1, N) >= A
sum(abs(k), k, M, N) = sum(k, k, M, N); sum(sum(1, j, k, M), k, 1, N) = N*M - N*(N - 1)/2
sum(ln(k), k, 1, N) = ln(factorial(N)); sum(A^k/factorial(k), k, 0, N) <= exp(A)
"""
LAWS = [law.strip() for law in re.split(r"[;\n]", LAWS) if law.strip()]
TRUE_CASES = [
    case
    for case in load_cases("inequalities.jsonl")
    if case["verdict"] == "proved" and "oo" not in case["show"]
]
RELATION = re.compile(r"<=|>=|!=|<|>|=")
NUMBER = re.compile(r"(?<![\w.^])\d+(?:\.\d+)?")


def generate(seed):
    random = Random(seed)
    case = random.choices((from_a_law, near_miss, from_nothing), (5, 3, 2))[0](random)
    return {"id": f"seed{seed}", **{key: case[key] for key in ("real", "int", "given", "show")}}


def integer_term(random):
    forms = ("n", "n", "n", "n", "m", "m", "(n - 1)", "(n + 1)", "(2*n)", "(-n)", "(m - n)", "2")
    return random.choice(forms)


def term(random, depth):
    if depth <= 0:
        return random.choice(("x", "x", "x", "x", "y", "y", "n", "1", "2", "(1/2)", "(-1)"))
    a, b, n = term(random, depth - 1), term(random, random.randrange(depth)), integer_term(random)
    function = random.choice(("ln", "exp", "sqrt", "abs", "floor", "ceil", "tanh", "cosh", "log2"))
    power = random.choice(("2", "2", "3", "(-1)", "(-2)", "(1/2)", "(2/3)", n, b))
    plain = [f"({a} {symbol} {b})" for symbol in "+-*/"] + [f"{function}({a})", f"({a}^{power})"]
    rare = [f"min({a}, {b})", f"max({a}, {b})", f"binomial({a}, {n})", f"factorial({n})"]
    if "sum" not in a:
        body = re.sub(r"\b[yn]\b", "k", a)
        rare.append(f"sum({body}, k, {random.randrange(-1, 3)}, {n})")
    return random.choice(plain * 3 + rare)


def with_givens(random, show):
    names = sorted(set(re.findall(r"\b[xymn]\b", show)))
    givens = []
    for name in names:
        if random.random() < 0.85:
            givens.append(
                f"{name} {random.choice(('>', '>='))} {random.choice((0, 0, 0, 1, 1, -1, -2))}"
            )
        if random.random() < 0.35:
            givens.append(
                f"{name} {random.choice(('<', '<=', '<=', '!='))} {random.choice((0, 1, 1, 2, 3))}"
            )
    if len(names) > 1 and random.random() < 0.4:
        a, b = random.sample(names, 2)
        left = random.choice((a, a, a, f"{a}^2", f"{a}*{b}", f"1 - {a}", f"exp({a})", f"abs({a})"))
        givens.append(f"{left} {random.choice(RELATIONS)} {b}")
    real, integer = ([name for name in names if name in kind] for kind in ("xy", "mn"))
    return {"real": real, "int": integer, "given": givens, "show": show}


def from_a_law(random):
    terms = {"A": "x", "B": "y", "M": "m", "N": "n"}
    for letter in terms:
        if random.random() < 0.3:
            terms[letter] = term(random, 1) if letter in "AB" else integer_term(random)
    show = re.sub("[ABMN]", lambda match: terms[match[0]], random.choice(LAWS))
    if random.random() < 0.25:
        show = RELATION.sub(random.choice(RELATIONS), show)
    return with_givens(random, show)


def from_nothing(random):
    right = random.choice(("0", "0", "1", term(random, 1)))
    return with_givens(
        random, f"{term(random, random.choice((2, 2, 3)))} {random.choice(RELATIONS)} {right}"
    )


def near_miss(random):
    case = random.choice(TRUE_CASES)
    lines = [*case["given"], case["show"]]
    position = random.randrange(len(lines))
    line, style = lines[position], random.random()
    if style < 0.3:
        swap = {"<": "<=", ">": ">="} if position < len(lines) - 1 else {"<=": "<", ">=": ">"}
        lines[position] = RELATION.sub(lambda match: swap.get(match[0], match[0]), line)
    elif style < 0.4 and position < len(lines) - 1:
        del lines[position]
    elif numbers := list(NUMBER.finditer(line)):
        match = random.choice(numbers)
        moved = Fraction(match[0]) + Fraction(random.choice((1, -1)), random.choice((1, 10, 1000)))
        lines[position] = f"{line[: match.start()]}({moved}){line[match.end() :]}"
    else:
        lines[-1] += random.choice((" + 1e-9", " - 1e-9"))
    return {**case, "given": lines[:-1], "show": lines[-1]}
