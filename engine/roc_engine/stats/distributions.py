"""The normal, t, χ², F and beta distributions.

SciPy has them all, but takes longer to import than most analyses take to run, and PyPI has no
build of it for the browser. The tests hold each function to SciPy's.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The rational approximations of Φ⁻¹ in Moshier's Cephes library, which define the normal random
# streams. Each is a numerator and a denominator, with the highest power first.
# fmt: off
_MIDDLE = (
    (-59.9633501014107895267, 98.0010754185999661536, -56.6762857469070293439,
     13.9312609387279679503, -1.23916583867381258016),
    (1.0, 1.95448858338141759834, 4.67627912898881538453, 86.3602421390890590575,
     -225.462687854119370527, 200.260212380060660359, -82.0372256168333339912,
     15.9056225126211695515, -1.18331621121330003142),
)
_TAIL = (
    (4.05544892305962419923, 31.5251094599893866154, 57.1628192246421288162,
     44.0805073893200834700, 14.6849561928858024014, 2.18663306850790267539,
     -1.40256079171354495875e-1, -3.50424626827848203418e-2, -8.57456785154685413611e-4),
    (1.0, 15.7799883256466749731, 45.3907635128879210584, 41.3172038254672030440,
     15.0425385692907503408, 2.50464946208309415979, -1.42182922854787788574e-1,
     -3.80806407691578277194e-2, -9.33259480895457427372e-4),
)
_FAR_TAIL = (
    (3.23774891776946035970, 6.91522889068984211695, 3.93881025292474443415,
     1.33303460815807542389, 2.01485389549179081538e-1, 1.23716634817820021358e-2,
     3.01581553508235416007e-4, 2.65806974686737550832e-6, 6.23974539184983293730e-9),
    (1.0, 6.02427039364742014255, 3.67983563856160859403, 1.37702099489081330271,
     2.16236993594496635890e-1, 1.34204006088543189037e-2, 3.28014464682127739104e-4,
     2.89247864745380683936e-6, 6.79019408009981274425e-9),
)
# fmt: on
_TAIL_SHARE = math.exp(-2)
_ROOT_TWO_PI = 2.50662827463100050242
_CHUNK = 32_768  # numbers that stay in the processor's cache through the many passes over them
_MOST_STEPS = 100_000


def normal_cdf(z: ArrayLike) -> NDArray[np.float64]:
    """Return Φ(z), the chance that a standard normal variable is below each z."""
    scaled = np.asarray(z, float) * -math.sqrt(0.5)
    doubled = np.fromiter(map(math.erfc, scaled.ravel().tolist()), float, scaled.size)
    return doubled.reshape(scaled.shape) / 2


def normal_quantile(shares: ArrayLike) -> NDArray[np.float64]:
    """Return Φ⁻¹ of each share, which is infinite at 0 and 1."""
    found = np.array(shares, float, order="C")
    flat = found.reshape(-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, flat.size, _CHUNK):
            flat[start : start + _CHUNK] = _normal_quantiles(flat[start : start + _CHUNK])
    return found


def _normal_quantiles(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    centred = shares - 0.5
    found = _rational(centred * centred, *_MIDDLE)
    found *= centred
    found += centred
    found *= _ROOT_TWO_PI
    outer = np.flatnonzero((shares <= _TAIL_SHARE) | (shares > 1 - _TAIL_SHARE))
    tails = shares[outer]
    root = np.sqrt(-2 * np.log(np.minimum(tails, 1 - tails)))
    size = root - np.log(root) / root - _rational(1 / root, *_TAIL)
    if (far := root[root >= 8]).size:
        far_size = far - np.log(far) / far - _rational(1 / far, *_FAR_TAIL)
        size[root >= 8] = np.where(np.isinf(far), far, far_size)
    found[outer] = np.copysign(size, tails - 0.5)
    return found


def _rational(x: NDArray[np.float64], *polynomials: tuple[float, ...]) -> NDArray[np.float64]:
    """Return x times the ratio of two polynomials in x. `np.polyval` is not done in place."""
    above, below = (x * coefficients[0] + coefficients[1] for coefficients in polynomials)
    for total, coefficients in zip((above, below), polynomials, strict=True):
        for coefficient in coefficients[2:]:
            total *= x
            total += coefficient
    above *= x
    above /= below
    return above


def t_tail(statistic: float, df: float) -> float:
    """Return the chance that Student's t exceeds the statistic. `df` may be infinite."""
    beyond = f_tail(statistic * statistic, 1, df) / 2
    return beyond if statistic > 0 else 1 - beyond


def critical_t(level: float, df: float) -> float:
    """Return how many standard errors a two-sided t interval reaches. `df` may be infinite."""
    if math.isinf(df):
        return -NormalDist().inv_cdf((1 - level) / 2)
    return math.sqrt(df) * math.exp(-_beta_log_odds(1 - level, df / 2, 0.5) / 2)


def chi_squared_tail(statistic: float, df: int) -> float:
    """Return the chance that χ² exceeds the statistic: a finite sum, as `df` is a whole number."""
    half = statistic / 2
    if half <= 0 or half == math.inf:
        return float(half <= 0)
    powers = (df / 2 - step for step in range(1, df // 2 + 1))
    terms = [math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers]
    return min(math.fsum(terms) + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def f_tail(statistic: float, numerator_df: int, df: float) -> float:
    """Return the chance that F exceeds the statistic. The denominator's `df` may be infinite."""
    if math.isinf(df) or not 0 < statistic < math.inf:
        return chi_squared_tail(statistic * numerator_df, numerator_df)
    log_odds = math.log(df / numerator_df) - math.log(statistic)
    return math.exp(_log_beta(log_odds, df / 2, numerator_df / 2)[0])


def beta_quantile(share: float, a: float, b: float) -> float:
    """Return the value below which this share of Beta(a, b) lies: 0 if a is 0, and 1 if b is."""
    if a == 0 or b == 0:
        return float(a > 0)
    log_odds = _beta_log_odds(share, a, b) if share <= 0.5 else -_beta_log_odds(1 - share, b, a)
    return math.exp(_log_expit(log_odds))


def _beta_log_odds(share: float, a: float, b: float) -> float:
    """Return the logit of a beta quantile, by Newton's method.

    The log of the distribution function is concave in the logit, so the steps close in from below.
    """
    spread = math.sqrt(1 / a + 1 / b)
    log_odds = math.log(a / b) + spread * NormalDist().inv_cdf(min(share, 0.5))
    for _ in range(100):
        log_share, log_density = _log_beta(log_odds, a, b)
        step = (math.log(share) - log_share) * math.exp(log_share - log_density)
        log_odds += step
        if not abs(step) > 1e-8 * spread:  # the error that is left is about the step's square
            break
    return log_odds


def _log_beta(log_odds: float, a: float, b: float) -> tuple[float, float]:
    """Return the logs of the distribution function and the density of the logit of Beta(a, b)."""
    log_x, log_y = _log_expit(log_odds), _log_expit(-log_odds)
    x, y, total = math.exp(log_x), math.exp(log_y), a + b
    gap = a * y - b * x  # how far x is below the mean, times a + b
    # Measured from the mean, the powers keep digits that a difference of log gammas would lose.
    log_density = (
        a * (math.log1p(-gap / a) if gap < a / 2 else log_x + math.log(total / a))
        + b * (math.log1p(gap / b) if -gap < b / 2 else log_y + math.log(total / b))
        + math.log(a * b / (2 * math.pi * total)) / 2
        + (_stirling_error(total) - _stirling_error(a) - _stirling_error(b))
    )
    if gap >= 0:
        return log_density - math.log(_beta_fraction(x, gap, a, b)), log_density
    return math.log1p(-math.exp(log_density) / _beta_fraction(y, -gap, b, a)), log_density


def _beta_fraction(x: float, gap: float, a: float, b: float) -> float:
    """Return the continued fraction of the incomplete beta function, by Lentz's method.

    It is the even part of DLMF 8.17.22, in which no two large terms cancel.
    """
    value = upper = a * (gap + 1) / (a + 1)
    lower = 0.0
    for m in range(1, _MOST_STEPS):
        odd = a + 2 * m - 1
        shared = m * (b - m) * x / odd
        numerator = shared * (a + m - 1) * (a + b + m - 1) * x / odd
        denominator = m + shared + (a + m) * (gap + 1 + m * (2 - x)) / (odd + 2)
        upper, lower = denominator + numerator / upper, 1 / (denominator + numerator * lower)
        value *= upper * lower
        if not abs(upper * lower - 1) > 1e-15:
            break
    return value


def _stirling_error(n: float) -> float:
    """Return log Γ(n) less Stirling's approximation of it."""
    if n < 20:
        return math.lgamma(n) - (n - 0.5) * math.log(n) + n - math.log(_ROOT_TWO_PI)
    r = 1 / (n * n)
    return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / n


def _log_expit(log_odds: float) -> float:
    return min(log_odds, 0.0) - math.log1p(math.exp(-abs(log_odds)))
