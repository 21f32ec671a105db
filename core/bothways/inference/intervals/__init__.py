"""Each kind of interval, and the choice among them."""
