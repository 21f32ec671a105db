"""The rank methods' slopes: exact order statistics of the n(n − 1)/2 slopes between pairs of points.

Sort the points by y − tx. As t grows, two points change places just when t passes their slope. So the slopes
between two values of t are the pairs that two orders disagree on (`crossings`), and these can be counted,
sampled or listed without visiting the rest. `selection` closes in on a rank that way.
"""

from bothways.fitting.ranks.rules import EQUIVARIANT, PASSING_BABLOK, THEIL_SEN, RankFit, SlopeRule

__all__ = ["EQUIVARIANT", "PASSING_BABLOK", "THEIL_SEN", "RankFit", "SlopeRule"]
