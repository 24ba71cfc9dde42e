"""The methods that well-known types have on top of their generated ones, in both namings."""
