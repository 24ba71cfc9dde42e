"""The methods that well-known types have on top of their generated ones, in both namings.

A class with `__native_type__` accepts such a Python value in its place, wherever it is stored.
"""
