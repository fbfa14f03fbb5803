"""Suggest a place along a trip, and learn from what users say of it (Mensio 2018, section 3.2.3)."""
