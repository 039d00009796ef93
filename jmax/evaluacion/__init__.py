"""Testing the harness with a fake model, and the whole system with a real one."""
