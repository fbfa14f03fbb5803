"""Build, run and improve task chatbots on a CPU."""
