"""Turn other platforms' exports into bots. Each platform is a module that fills in a `Draft`."""
