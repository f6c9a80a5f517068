"""k nearest neighbours on NumPy arrays.

The four steps of the method are `metrics` (measure), `nearest` (pick the nearest), `weights` (weigh) and `vote`.
`classifier` runs them in turn.
"""
