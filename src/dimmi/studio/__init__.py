"""The web interface, which `dimmi.open_studio` and `dimmi serve --studio` serve."""
