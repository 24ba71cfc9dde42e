"""From .proto sources to a Python package, in stages. `pipeline` runs them in order.

sources -> descriptors -> model -> python -> output
"""
