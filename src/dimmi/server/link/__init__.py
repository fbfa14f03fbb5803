"""A gateway that holds the channels, and the cores that dial out to it (Mensio 2018, 4.1)."""
