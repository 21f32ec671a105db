"""Data sets made from others: by pairing, stacking or transposing."""
