from itertools import accumulate

offsets = list(accumulate([6, 2, 2]))
assert offsets == [6, 8, 10], f"the splits end at {offsets}"
