"""Bots compared with each other: their vectors (Herzig et al. 2019), and which are in production."""
