"""Real agent clients, run against a stand-in model. `make test-clients` starts them."""
