# The simulated link and the built-in networks.
